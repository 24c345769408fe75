#include "lambent/dataset/batch_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "lambent/base/names.hpp"
#include "lambent/dataset/text.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/json/json_value.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

constexpr int batch_version = 3;

/// Version 1 is that of 0.2, which did not record its defaults. They become options here.
BatchFile parse_batch_file(const JsonValue& root) {
  const uint64_t version = root.at("version").integer(1, UINT64_MAX);
  if (version > batch_version) throw InputError("it is of a later Lambent");
  const auto text_of = [&](const char* key) {
    const std::optional<JsonValue> value = root.find(key);
    return value ? value->string() : "";
  };
  const std::optional<JsonValue> mark = root.find("begun_by_0_2");
  BatchFile file{.environment_digest = text_of("environment_digest"),
                 .names = {text_of("root"), text_of("root_in_0_2")},
                 .root_from_here = text_of("root_from_here"),
                 .is_begun_by_0_2 = version == 1 || (mark && mark->boolean())};
  // Every batch records this option, so a file that lacks it is not a batch's.
  root.at("options").at("--views");
  for (const auto& [name, value] : root.at("options").members()) {
    file.options[name] = value.string();
  }
  if (version == 1) file.options.insert(defaults_of_0_2().begin(), defaults_of_0_2().end());
  return file;
}

bool names_same_map(const BatchFile& found, const BatchFile& wanted) {
  if (wanted.environment_digest.empty() || !found.options.contains("--env")) return false;
  if (!found.environment_digest.empty()) {
    return found.environment_digest == wanted.environment_digest;
  }
  // With no digest to go by, a map that is gone is taken to have moved.
  const fs::path old_map = found.options.at("--env");
  std::error_code error;
  return old_map.has_extension() && !fs::exists(old_map, error) &&
         old_map.filename() == fs::path(wanted.options.at("--env")).filename();
}

}  // namespace

std::optional<BatchFile> BatchFile::read(const fs::path& folder) {
  const fs::path path = folder / batch_file_name;
  if (std::error_code error; !fs::exists(fs::symlink_status(path, error))) return std::nullopt;
  const std::string text = read_file(path);
  try {
    return parse_batch_file(JsonValue::parse(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}; it is left as it is, so choose another --out, or move it",
                                 path.string(), error.what()));
  }
}

std::string BatchFile::text() const {
  nlohmann::ordered_json root{{"version", batch_version}, {"options", options}};
  if (!environment_digest.empty()) root["environment_digest"] = environment_digest;
  root["root"] = names.root.string();
  root["root_from_here"] = root_from_here.string();
  if (!names.root_in_0_2.empty()) root["root_in_0_2"] = names.root_in_0_2.string();
  if (is_begun_by_0_2) root["begun_by_0_2"] = true;
  return json_text(root);
}

std::string BatchFile::difference_from(const BatchFile& wanted) const {
  const auto value_in = [](const OptionTexts& texts, const std::string& name) {
    return texts.contains(name) ? std::optional(as_utf8(texts.at(name))) : std::nullopt;
  };
  const OptionTexts stored = canonical(options);
  for (const OptionTexts* texts : {&stored, &wanted.options}) {
    for (const auto& entry : *texts) {
      const std::string& name = entry.first;
      const std::optional<std::string> ours = value_in(stored, name);
      const std::optional<std::string> theirs = value_in(wanted.options, name);
      if (ours == theirs || (name == "--env" && names_same_map(*this, wanted))) continue;
      const auto words = [&](const std::optional<std::string>& value) {
        return value ? name + " " + in_quotes(*value) : "no " + name;
      };
      return fmt::format("{}, and this run has {}", words(ours), words(theirs));
    }
  }
  return {};
}

}  // namespace lambent::dataset
