#include "viewer/ui/dialogs.hpp"

#include <algorithm>

#include "lambent/base/error.hpp"
#include "lambent/io/environment_map.hpp"
#include "lambent/io/file.hpp"
#include "lambent/io/formats.hpp"
#include "lambent/io/load_scene.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/widgets.hpp"

namespace lambent::viewer {
namespace {

/// Shows a modal popup. `draw` draws its contents, and returns false to close it.
void modal(const std::string& title, float width, bool is_wanted,
           const std::function<bool()>& draw) {
  if (is_wanted && !ImGui::IsPopupOpen(title.c_str())) ImGui::OpenPopup(title.c_str());
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
  ImGui::SetNextWindowSize({em(width), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3f));
  const bool is_open = ImGui::BeginPopupModal(title.c_str(), nullptr,
                                              ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!is_open) return;
  if (!is_wanted || !draw()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

std::vector<std::string> with_model_extensions(std::vector<std::string> extensions) {
  for (const ModelFormat& format : model_formats()) extensions.emplace_back(format.extension);
  return extensions;
}

}  // namespace

namespace fs = std::filesystem;

constexpr std::array texture_extensions{".bmp", ".exr", ".hdr", ".jpeg", ".jpg", ".ktx2",
                                        ".png", ".tga", ".tif", ".tiff", ".webp"};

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

bool FileDialog::offer(const fs::path& file) {
  set_name(fs::absolute(file));
  return !accept();
}

bool FileDialog::draw() {
  if (ImGui::ArrowButton("up", ImGuiDir_Up)) enter(folder_.parent_path());
  ImGui::SameLine();
  text(fitted(folder_.string(), ImGui::GetContentRegionAvail().x));
  hint(folder_.string());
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

std::filesystem::path Dialogs::suggested(std::string_view ending) const {
  if (session_.file() == nullptr) return {};
  const std::filesystem::path& file = session_.file()->request.source.file;
  return file.parent_path() / (ending.empty() ? "" : file.stem().string() + std::string(ending));
}

void Dialogs::cancel() {
  file_dialog_.reset();
  after_dropping_ = nullptr;
  session_.cancel_picture();
}

void Dialogs::drop_edits_and(Action action) {
  cancel();
  if (session_.document().is_unsaved()) {
    after_dropping_ = std::move(action);
  } else {
    action();
  }
}

void Dialogs::open_scene(const std::filesystem::path& file) {
  drop_edits_and([this, file] { session_.open({{file}}); });
}

void Dialogs::choose_file(std::string title, std::vector<std::string> extensions,
                          std::function<void(const fs::path&)> take) {
  file_dialog_.emplace(FileDialog::Request{std::move(title), false, std::move(extensions),
                                           suggested(""), std::move(take)});
}

void Dialogs::take_drop(const fs::path& file) {
  if (file_dialog_ && !file_dialog_->is_for_saving()) {
    if (!file_dialog_->offer(file)) file_dialog_.reset();
    return;
  }
  const bool is_sky = extension_of(file) == ".hdr" || extension_of(file) == ".exr";
  if (is_sky && session_.file() != nullptr) return open_environment(file);
  if (std::ranges::count(texture_extensions, extension_of(file)) == 0) return open_scene(file);
  session_.notices().add(Notice::Kind::error,
                         "to use " + file.filename().string() +
                             ", drop it on the dialog that chooses a texture or an environment");
}

void Dialogs::open_scene() {
  choose_file("Open a scene", with_model_extensions({".json"}),
              [this](const auto& file) { after_dialog_ = [this, file] { open_scene(file); }; });
}

void Dialogs::add_model() {
  choose_file("Add a model", with_model_extensions({}), [this](const fs::path& file) {
    if (!is_model_file(file) || !fs::is_regular_file(file))
      throw InputError(file.filename().string() + " is not a model file");
    session_.build(
        [this, file](Builder& builder) { session_.select_once_added({builder.add_model(file)}); });
  });
}

void Dialogs::choose_texture(Part material, const std::string& slot) {
  choose_file("Choose a texture for " + slot,
              {texture_extensions.begin(), texture_extensions.end()},
              [this, slot, name = session_.parts().name_of(material)](const fs::path& file) {
                session_.require_within_asset_root(file);
                // The file may have been reloaded meanwhile.
                if (const auto part = session_.parts().find(PartKind::material, name))
                  session_.set_texture(*part, slot, load_texture_choice(file));
              });
}

void Dialogs::open_environment(const std::filesystem::path& file) {
  if (environment_.valid() ||
      !session_.notices().attempt([&] { session_.require_within_asset_root(file); }))
    return;
  environment_ = std::async(std::launch::async, [file] { return load_environment_map(file); });
}

void Dialogs::open_environment() {
  choose_file("Open an environment", {".exr", ".hdr", ".jpeg", ".jpg", ".pfm", ".png"},
              [this](const auto& file) { open_environment(file); });
}

void Dialogs::save_scene(const Action& then) {
  const OpenFile& file = *session_.file();
  if (!file.has_base()) return save_scene_as(then);
  session_.once_built([this, then, path = file.request.source.file] {
    session_.save_scene(path);
    after_dialog_ = then;
  });
}

void Dialogs::save_scene_as(const Action& then, const std::string& title) {
  file_dialog_.emplace(
      FileDialog::Request{title,
                          true,
                          {".json"},
                          suggested(session_.file()->has_base() ? ".json" : "-edited.json"),
                          [this, then](const auto& file) {
                            session_.save_scene(file);
                            after_dialog_ = then;
                          }});
}

void Dialogs::save_picture() {
  const std::filesystem::path start = usual_.files.empty() ? suggested(".png") : usual_.files[0];
  file_dialog_.emplace(FileDialog::Request{
      "Save the picture",
      true,
      {".png", ".jpg", ".webp", ".exr", ".ppm", ".pfm", ".npy"},
      start,
      [this](const std::filesystem::path& file) {
        const bool is_usual = !usual_.files.empty() &&
                              weakly_canonical(absolute(usual_.files[0])) == weakly_canonical(file);
        session_.order_picture(is_usual ? usual_ : PictureOrder{{file}, usual_.stats});
      }});
}

void Dialogs::ask_about_edits() {
  modal("Unsaved edits", 24, after_dropping_ != nullptr, [&] {
    ImGui::TextWrapped("The edits to %s have not been saved.",
                       session_.file()->request.source.file.filename().c_str());
    ImGui::Spacing();
    const std::optional<size_t> pressed = button_row({"Cancel", "Discard", "Save…"});
    if (!pressed) return true;
    const Action action = std::exchange(after_dropping_, nullptr);
    if (pressed == 1U) after_dialog_ = action;
    if (pressed == 2U) after_dialog_ = [this, action] { save_scene(action); };
    return false;
  });
}

void Dialogs::await_picture() {
  modal("Finishing the picture", 24, session_.awaits_picture(), [&] {
    ImGui::TextWrapped("It is saved when it has all its samples.");
    ImGui::ProgressBar(share_rendered(session_), {-FLT_MIN, 0}, progress_text(session_).c_str());
    ImGui::Spacing();
    const std::optional<size_t> pressed = button_row({"Cancel", "Save now"});
    if (pressed == 0U) session_.cancel_picture();
    if (pressed == 1U) session_.hurry_picture();
    return session_.awaits_picture();
  });
}

void Dialogs::draw() {
  if (has_arrived(environment_)) {
    session_.notices().attempt(
        [&] { session_.document().overrides().environment.source = environment_.get(); });
  }
  modal((file_dialog_ ? file_dialog_->title() : "") + "###file", 36, file_dialog_.has_value(), [&] {
    if (!file_dialog_->draw()) file_dialog_.reset();
    return file_dialog_.has_value();
  });
  ask_about_edits();
  await_picture();
  // Run last, since it may replace the dialog that requested it.
  if (after_dialog_) std::exchange(after_dialog_, nullptr)();
}

}  // namespace lambent::viewer
