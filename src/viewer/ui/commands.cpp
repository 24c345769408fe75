// What the menus and the shortcuts do.
#include <algorithm>

#include "lambent/dataset/recipe/recipe.hpp"
#include "lambent/io/file.hpp"
#include "viewer/model/selection.hpp"
#include "viewer/ui/app.hpp"

namespace lambent::viewer {
namespace {

KeyPress plain(int code) { return {code, 0}; }
KeyPress control(int code) { return {code, key::control}; }
KeyPress control_shift(int code) { return {code, key::control | key::shift}; }

}  // namespace

void App::copy_command() {
  if (const std::optional<std::string> command = session_.render_command()) {
    screen_.set_clipboard(*command);
    session_.notices().add(Notice::Kind::note, "copied " + *command);
  } else {
    dialogs_.save_scene_as([this] { copy_command(); },
                           "Save the edits, so that the command can name them");
  }
}

void App::add_file_items(std::vector<MenuItem>& items) {
  const bool has_file = session_.file() != nullptr;
  items.push_back({"File", "Open…", control('O'), [this] { dialogs_.open_scene(); }});
  for (const std::filesystem::path& file : examples_) {
    items.push_back({"File/Examples", caption(file.stem().string()), {}, [this, &file] {
                       dialogs_.open_scene(file);
                     }});
  }
  items.insert(
      items.end(),
      {{"File", "Reload", control('R'), [this] { session_.reload(); }, has_file},
       {"File", "Save scene", control('S'), [this] { dialogs_.save_scene(); }, has_file},
       {"File", "Save scene as…", control_shift('S'), [this] { dialogs_.save_scene_as(); },
        has_file},
       {"File", "Save picture…", control('P'), [this] { dialogs_.save_picture(); }, has_file}});
  for (const char* extension : {".png", ".jpg", ".webp", ".exr"}) {
    if (!screen_.is_remote()) break;
    const auto hand_over = [this](const std::filesystem::path& file) {
      screen_.download(file.filename(), read_file(file));
    };
    items.push_back({"File/Download picture",
                     extension,
                     {},
                     [=, this] {
                       session_.notices().attempt(
                           [&] { session_.lend_picture(extension, hand_over); });
                     },
                     has_file});
  }
  items.push_back({"File", "Quit", control('Q'),
                   [this] { dialogs_.drop_edits_and([this] { has_quit_ = true; }); }});
}

void App::add_edit_items(std::vector<MenuItem>& items) {
  Document& document = session_.document();
  const std::span<const Part> selected = session_.selected();
  const bool has_parts =
      std::ranges::any_of(selected, [](Part part) { return part.kind != PartKind::material; });
  const auto is_hidden = [&](Part part) {
    return session_.parts().edit_of(part, document.overrides().edits).presence.has_value();
  };
  const bool shows = has_parts && is_hidden(selected[0]);
  const auto building = [this](const std::function<void(Builder&)>& change) {
    return [this, change] { session_.build(change); };
  };
  const auto aim_at_subject = [this](Builder& builder) {
    const Vec3d target = builder.subject().centre();
    for (const Part part : session_.selected())
      aim(session_.file()->scene->scene(), session_.parts(), part, target,
          session_.document().overrides().edits);
  };
  items.insert(
      items.end(),
      {{"Edit", "Undo", control('Z'), [&] { document.undo(); }, document.can_undo()},
       {"Edit", "Redo", control_shift('Z'), [&] { document.redo(); }, document.can_redo()},
       {"Edit", "Copy command", control('C'), [this] { copy_command(); },
        session_.file() != nullptr},
       {"Edit", "Select nothing", plain(key::escape), [this] { session_.select({}); },
        !selected.empty()},
       {"Edit", "Duplicate", control('D'), building([this](Builder& builder) {
          session_.select_once_added(builder.duplicate(session_.selected()));
        }),
        has_parts},
       {"Edit", shows ? "Show" : "Hide", plain('H'), building([this, shows](Builder& builder) {
          builder.set_presence(session_.selected(), shows ? Presence::shown : Presence::hidden);
        }),
        has_parts},
       {"Edit", "Delete", plain(key::del), building([this](Builder& builder) {
          builder.remove(session_.selected());
          session_.select({});
        }),
        has_parts},
       {"Edit", "Aim at the subject", plain('T'), building(aim_at_subject), has_parts}});
  for (size_t i = 0; i < tool_names.size(); ++i) {
    const auto tool = static_cast<Tool>(i);
    items.push_back({"Edit", caption(tool_names[i]), plain('1' + static_cast<int>(i)),
                     [this, tool] { viewport_.tool() = tool; }, true, viewport_.tool() == tool});
  }
  if (session_.file() == nullptr || session_.file()->scene->scene().variants.empty()) return;
  const auto add_variant = [&](const std::optional<std::string>& name) {
    items.push_back({"Edit/Variant",
                     name.value_or("None"),
                     {},
                     [&document, name] { document.overrides().variant = name; },
                     true,
                     document.overrides().variant == name});
  };
  add_variant(std::nullopt);
  std::ranges::for_each(session_.file()->scene->scene().variants, add_variant);
}

void App::add_building_items(std::vector<MenuItem>& items) {
  const bool has_file = session_.file() != nullptr;
  for (size_t i = 0; i < new_part_names.size(); ++i) {
    const auto add = [this, i](Builder& builder) {
      session_.select_once_added({builder.add(static_cast<NewPart>(i))});
    };
    items.push_back(
        {"Add", caption(new_part_names[i]), {}, [this, add] { session_.build(add); }, has_file});
  }
  items.push_back({"Add", "Model…", {}, [this] { dialogs_.add_model(); }, has_file});
}

void App::add_view_items(std::vector<MenuItem>& items) {
  const bool has_file = session_.file() != nullptr;
  items.insert(
      items.end(),
      {{"View", "Frame all", plain(key::home), [this] { viewport_.frame_all(); }, has_file},
       {"View", "Frame the selection", plain('F'), [this] { viewport_.frame_selection(); },
        has_file},
       {"View", "First view", plain('0'),
        [this] { viewport_.look_through(session_.file()->overrides.camera); }, has_file},
       {"View", "Panels", plain('P'), [this] { shows_panels_ = !shows_panels_; }, true,
        shows_panels_},
       {"View", "Keys", plain(key::f1), [this] { shows_keys_ = !shows_keys_; }, true,
        shows_keys_}});
  for (const BuiltInRecipe& recipe : built_in_recipes()) {
    items.push_back({"Recipe",
                     std::string(recipe.name),
                     {},
                     [this, &recipe] { recipe_window_.open(std::string(recipe.name)); },
                     has_file});
  }
  const auto open = [this](const std::filesystem::path& file) { recipe_window_.open(file); };
  items.push_back({"Recipe",
                   "From a file…",
                   {},
                   [this, open] { dialogs_.choose_file("Preview a recipe", {".json"}, open); },
                   has_file});
}

std::vector<MenuItem> App::menu_items() {
  std::vector<MenuItem> items;
  add_file_items(items);
  add_edit_items(items);
  add_building_items(items);
  add_view_items(items);
  return items;
}

}  // namespace lambent::viewer
