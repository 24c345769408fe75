#include "viewer/ui/file_dialog.hpp"

#include <algorithm>

#include "lambent/base/error.hpp"
#include "lambent/io/file.hpp"
#include "viewer/ui/widgets.hpp"

namespace lambent::viewer {

namespace fs = std::filesystem;

FileDialog::FileDialog(Request request) : request_(std::move(request)) {
  enter(fs::absolute(request_.start.empty() ? "./" : request_.start).parent_path());
  set_name(request_.start.filename());
}

void FileDialog::set_name(const std::string& name) {
  name_.fill(0);
  name.copy(name_.data(), name_.size() - 1);
  must_focus_ = true;
}

void FileDialog::enter(const fs::path& folder) {
  try {
    std::vector<Entry> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      std::error_code is_unreadable;
      const Entry listed{!entry.is_directory(is_unreadable), entry.path().filename()};
      const bool fits = !listed.is_file ||
                        std::ranges::count(request_.extensions, extension_of(entry.path())) > 0;
      if (fits && !listed.name.starts_with('.')) entries.push_back(listed);
    }
    std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
      return std::tie(a.is_file, a.name) < std::tie(b.is_file, b.name);
    });
    folder_ = fs::canonical(folder);
    entries_ = std::move(entries);
    problem_.clear();
  } catch (const fs::filesystem_error& error) {
    problem_ = folder.string() + ": " + error.code().message();
  }
}

bool FileDialog::draw_entries() {
  std::optional<Entry> clicked;
  ImGui::BeginChild("entries", {0, min(em(17), ImGui::GetIO().DisplaySize.y - em(14))}, true);
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      const Entry& entry = entries_[i];
      ImGui::PushID(i);
      if (ImGui::Selectable("", entry.name == name_.data(), ImGuiSelectableFlags_AllowDoubleClick))
        clicked = entry;
      ImGui::SameLine(0, 0);
      entry.is_file ? text(entry.name) : dim_text(entry.name + "/");
      ImGui::PopID();
    }
  }
  ImGui::EndChild();

  if (!clicked) return false;
  const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (clicked->is_file) {
    set_name(clicked->name);
  } else if (!is_double) {
    enter(folder_ / clicked->name);
  }
  return clicked->is_file && is_double;
}

void FileDialog::draw_formats() {
  if (!request_.is_for_saving || request_.extensions.size() < 2) return;
  for (const std::string& extension : request_.extensions) {
    if (ImGui::RadioButton(extension.c_str(), extension_of(name_.data()) == extension)) {
      set_name(fs::path(name_.data()).replace_extension(extension));
    }
    ImGui::SameLine();
  }
}

fs::path FileDialog::typed_path() const {
  const std::string_view name = name_.data();
  const char* home = std::getenv("HOME");
  return name.starts_with("~/") && home != nullptr ? fs::path(home) / name.substr(2)
                                                   : folder_ / name;
}

bool FileDialog::accept() {
  must_focus_ = true;
  try {
    fs::path path = typed_path();
    if (fs::is_directory(path)) {
      enter(path);
      set_name("");
      return false;
    }
    if (request_.is_for_saving && !path.has_extension()) path += request_.extensions[0];
    if (request_.is_for_saving && fs::exists(path) && std::exchange(to_replace_, path) != path) {
      problem_ = path.filename().string() + " exists. Save again to replace it.";
      return false;
    }
    request_.take(path);
    return true;
  } catch (const std::exception& error) {
    problem_ = message_of(error);
    return false;
  }
}

bool FileDialog::draw() {
  if (ImGui::ArrowButton("up", ImGuiDir_Up)) enter(folder_.parent_path());
  ImGui::SameLine();
  text(folder_.string());
  bool is_chosen = draw_entries();

  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) && std::exchange(must_focus_, false))
    ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-FLT_MIN);
  is_chosen |= ImGui::InputTextWithHint(
      "##name", "A name, or a whole path", name_.data(), name_.size(),
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (!problem_.empty()) {
    ImGui::PushStyleColor(ImGuiCol_Text, palette::bad);
    ImGui::TextWrapped("%s", problem_.c_str());
    ImGui::PopStyleColor();
  }

  ImGui::Spacing();
  draw_formats();
  const std::optional<size_t> pressed =
      button_row({"Cancel", request_.is_for_saving ? "Save" : "Open"});
  if (pressed == 0U) return false;
  return !((is_chosen || pressed) && accept());
}

}  // namespace lambent::viewer
