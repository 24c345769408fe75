#include "lambent/dataset/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "lambent/io/output_file.hpp"

namespace lambent::dataset {
namespace {

constexpr std::array<std::string_view, 3> status_names{"ok", "failed", "skipped"};

/// None unless a batch could have written it. A line has an id only if that is not its folder.
std::optional<ManifestLine> parse_line(const nlohmann::json& line, const std::string& text) {
  const auto text_at = [&](const char* key) {
    const auto value = line.find(key);
    return value != line.end() && value->is_string() ? value->get<std::string>() : "";
  };
  const std::string folder = text_at("folder");
  const std::string status = text_at("status");
  ManifestLine parsed{text,   text_at("model"), line.contains("id") ? text_at("id") : folder,
                      folder, text_at("tar"),   status == "ok"};
  if (parsed.model.empty() || !is_model_id(parsed.id) ||
      std::ranges::count(status_names, status) == 0)
    return std::nullopt;
  return parsed;
}

/// A crash can cut a line short, or leave zeros in its place.
bool is_remnant_of_line(std::string_view text) {
  constexpr std::string_view start = R"({"model":"/)";
  text = text.substr(0, text.find('\0'));
  return start.starts_with(text) || text.starts_with(start);
}

}  // namespace

ManifestLine ManifestLine::of(const ModelReport& report) {
  const BatchModel& model = report.model;
  const bool is_ok = report.status == ModelStatus::ok;
  nlohmann::ordered_json line{{"model", model.file.string()},
                              {"folder", model.folder},
                              {"status", status_names[static_cast<size_t>(report.status)]}};
  if (model.id != model.folder) line["id"] = model.id;
  if (!report.tar.empty()) line["tar"] = report.tar;
  if (!is_ok) line["error"] = report.error;
  if (!report.warnings.empty()) line["warnings"] = report.warnings;
  if (!report.notes.empty()) line["notes"] = report.notes;
  return {line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
          model.file,
          model.id,
          model.folder,
          report.tar,
          is_ok};
}

ManifestLines Manifest::read() const {
  const auto not_ours = [&] {
    return InputError(fmt::format(
        "{} is not the manifest of a batch, and is left as it is; choose another --out, or move it",
        path_.string()));
  };
  std::error_code error;
  if (!exists(symlink_status(path_, error))) return {};
  if (!is_regular_file(path_, error)) throw not_ours();

  ManifestLines lines;
  bool has_other_text = false;
  std::ifstream stream(path_);
  for (std::string text; std::getline(stream, text);) {
    const auto line = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (const std::optional<ManifestLine> parsed = parse_line(line, text)) {
      lines[parsed->id] = *parsed;
    } else if (line.is_object()) {
      throw not_ours();
    } else {
      has_other_text |= !is_remnant_of_line(text);
    }
  }
  if (!stream.eof()) {
    throw InputError(fmt::format("cannot read {}: {}", path_.string(), std::strerror(errno)));
  }
  // Jobs that append at once, with no lock, can leave any piece of a line between whole ones.
  if (has_other_text && lines.empty()) throw not_ours();
  return lines;
}

ManifestSample Manifest::sample(size_t count) const {
  if (std::error_code error; !is_regular_file(path_, error)) return {};
  std::ifstream stream(path_);
  if (!stream)
    throw InputError(fmt::format("cannot read {}: {}", path_.string(), std::strerror(errno)));
  std::vector<std::streamoff> starts;
  std::string text;
  for (std::streamoff start = 0; std::getline(stream, text); start += std::ssize(text) + 1) {
    // Quotes inside a string are escaped, so a model's name cannot match.
    if (text.ends_with('}') && text.find(R"("status":"skipped")") == std::string::npos)
      starts.push_back(start);
  }
  ManifestSample chosen{.total = starts.size()};
  count = std::min(count, starts.size());
  for (size_t i = 0; i < count; ++i) {
    stream.clear();
    std::getline(stream.seekg(starts[i * starts.size() / count]), text);
    const auto line = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (const std::optional<ManifestLine> parsed = parse_line(line, text))
      chosen.lines.push_back(*parsed);
  }
  return chosen;
}

void Manifest::write(const ManifestLines& lines) const {
  std::string text;
  for (const auto& [id, line] : lines) (text += line.text) += '\n';
  write_file(path_, text);
}

void Manifest::append(const ModelReport& report) const {
  append_to_file(path_, ManifestLine::of(report).text + '\n');
}

}  // namespace lambent::dataset
