#include "viewer/model/session.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/io/asset_scope.hpp"
#include "lambent/io/load_cache.hpp"
#include "viewer/model/navigation.hpp"

namespace lambent::viewer {
namespace {

constexpr double seconds_between_looks_at_files = 0.3;

}  // namespace

Session::Session(std::unique_ptr<Device> device, const std::function<void()>& notify)
    : renderer_(std::move(device), notify), loader_(notify) {}

SceneOverrides Session::overrides() const {
  SceneOverrides overrides = document_.overrides();
  const Size size = overrides.settings.size.value_or(room_.value_or(Size{1, 1}));
  overrides.settings.size = size;
  const bool is_model = file_ && file_->is_model;
  if (is_model) overrides.camera = uncropped(overrides.camera, size);
  ToneMap& tone_map = overrides.settings.display.tone_map;
  const bool is_unlit = file_ && file_->is_unlit && !overrides.settings.clay;
  tone_map = resolve_tone_map(tone_map, is_model, is_unlit, overrides.environment);
  // A file cannot have a camera that looks along its `up`.
  overrides.camera = upright(overrides.camera);
  return overrides;
}

void Session::open(LoadRequest request) {
  std::optional<std::filesystem::path>& root = request.source.options.asset_root;
  root = asset_root_ = root ? root : asset_root_;
  request.source.options.cache = std::make_shared<LoadCache>();
  loader_.request(std::move(request));
}

void Session::reload() {
  if (!file_ || loader_.is_opening()) return;
  LoadRequest request = file_->request;
  request.is_reload = true;
  request.unsaved = {file_->overrides, document_.overrides()};
  if (is_time_chosen_) request.source.options.time = time_;
  request.own_lights_suffice = is_time_chosen_ ? file_->own_lights_suffice : std::nullopt;
  request.source.options.cache = std::make_shared<LoadCache>();
  loader_.request(std::move(request));
}

void Session::set_time(double seconds) {
  time_ = seconds;
  is_time_chosen_ = true;
}

void Session::rebuild() {
  LoadRequest request{.source = file_->base,
                      .is_reload = true,
                      .given = file_->request.given,
                      .overrides = overrides()};
  // A large file is mapped, and must not be read through the cache once it has changed.
  if (inputs_.is_changing()) cache_ = std::make_shared<LoadCache>();
  LoadOptions& options = request.source.options;
  options.cache = cache_;
  options.time = time_;
  loader_.request(std::move(request));
}

void Session::take_back_structure() {
  time_ = built_time_;
  names_to_select_.clear();
  if (is_built() || document_.undo_until([&](const SceneOverrides& earlier) {
        return Structure(earlier) == built_;
      }))
    return;
  SceneOverrides& overrides = document_.overrides();
  std::tie(overrides.additions, overrides.variant, overrides.edits, overrides.settings.aov) =
      std::tie(shown_.additions, shown_.variant, shown_.edits, shown_.settings.aov);
}

void Session::select_again(const Parts& before) {
  std::vector<Part> found;
  for (const Part old : names_to_select_.empty() ? selected_ : std::vector<Part>{}) {
    if (const std::optional<Part> part = parts().same_as(old, before)) found.push_back(*part);
  }
  for (const std::string& name : std::exchange(names_to_select_, {})) {
    for (const PartKind kind : {PartKind::light, PartKind::object}) {
      for (uint32_t i = 0; i < parts().names(kind).size(); ++i) {
        if (parts().is_added({kind, i}) && goes_by(parts().names(kind)[i], name))
          found.push_back({kind, i});
      }
    }
  }
  select_all(found);
}

void Session::take_file(LoadResult& result) {
  if (result.request.is_reload) {
    document_.follow_file(file_->overrides, result.file->overrides);
    document_.for_each_state([&](SceneOverrides& state) { result.images.renew(state); });
  } else {
    document_ = Document(result.file->overrides);
    is_time_chosen_ = false;
    selected_.clear();
    names_to_select_.clear();
    waiting_actions_.clear();
    if (const std::optional<PictureOrder> order = std::exchange(order_, {})) {
      notices_.add(Notice::Kind::warning,
                   order->files[0].string() + " was not finished, so it is not saved");
    }
    ++files_opened_;
  }
  file_ = std::move(result.file);
  cache_ = std::exchange(file_->request.source.options.cache, nullptr);
  file_->base.options.cache = nullptr;
  built_time_ = file_->base.options.time;
  if (!is_time_chosen_) time_ = built_time_;
  inputs_ = std::move(result.inputs);
  is_file_broken_ = false;
}

void Session::take(LoadResult result) {
  const LoadRequest& request = result.request;
  if (!request.overrides) warnings_.clear();
  for (const std::string& warning : result.warnings) {
    if (warnings_.insert(warning).second) notices_.add(Notice::Kind::warning, warning);
  }
  for (const std::string& note : result.notes) notices_.add(Notice::Kind::note, note);
  if (result.error) {
    if (request.overrides) {
      take_back_structure();
    } else if (request.is_reload) {
      // The mended file may be one that the scene did not use before.
      inputs_.merge(result.inputs);
      is_file_broken_ = true;
      cache_ = std::make_shared<LoadCache>();
    }
    notices_.add(Notice::Kind::error, *result.error);
    return;
  }
  std::erase_if(notices_.shown, [&](const Notice& notice) {
    // The renderer's error goes when it has a picture again.
    return notice.kind == Notice::Kind::error && notice.text != status_.error;
  });

  const std::shared_ptr<const BaseScene> before = file_ ? file_->scene : result.prepared->base;
  if (request.overrides) {
    file_->scene = result.prepared->base;
    inputs_.merge(result.inputs);
    built_time_ = request.source.options.time;
  } else {
    take_file(result);
  }
  shown_ = std::move(result.prepared_with);
  built_ = Structure(shown_);
  shown_ = overrides_to_show();
  revision_ = renderer_.open(std::move(*result.prepared), shown_);
  select_again(before->parts());
}

SceneOverrides Session::overrides_to_show() const {
  SceneOverrides wanted = overrides();
  if (is_built()) return wanted;
  std::tie(wanted.additions, wanted.variant, wanted.edits, wanted.settings.aov) =
      std::tie(shown_.additions, shown_.variant, shown_.edits, shown_.settings.aov);
  return wanted;
}

void Session::show_changes() {
  if (!waiting_actions_.empty() && is_built()) {
    const std::function<void()> action = std::move(waiting_actions_.front());
    waiting_actions_.pop_front();
    notices_.attempt(action);
  }
  if ((!is_built() || time_ != built_time_) && !loader_.is_busy()) rebuild();

  const SceneOverrides wanted = overrides_to_show();
  for (const std::filesystem::path& file : image_files_of(wanted)) inputs_.include(file);
  // The window does these by itself.
  shown_.settings.display = wanted.settings.display;
  if (wanted == shown_) return;
  shown_ = wanted;
  revision_ = renderer_.show(shown_);
}

bool Session::take_status() {
  const LiveRenderer::Status old = std::exchange(status_, renderer_.status());
  if (status_.error != old.error) {
    std::erase_if(notices_.shown, [&](const Notice& notice) { return notice.text == old.error; });
    if (status_.error) notices_.add(Notice::Kind::error, *status_.error);
    return true;
  }
  return status_.is_baking != old.is_baking ||
         (status_.frame && (!old.frame || old.frame->pixels != status_.frame->pixels));
}

bool Session::update(Size room) {
  if (room.area() > 0) room_ = room;
  bool is_news = is_busy();
  if (since_look_at_inputs_.seconds() > seconds_between_looks_at_files && !loader_.is_busy()) {
    since_look_at_inputs_ = {};
    if (inputs_.has_settled_change()) reload();
  }
  if (std::optional<LoadResult> result = loader_.collect(room_)) take(std::move(*result));
  if (file_) show_changes();
  is_news |= take_status();

  if (has_arrived(writing_)) {
    notices_.attempt([&, then = std::exchange(after_writing_, nullptr)] {
      const std::string report = writing_.get();
      then ? then() : notices_.add(Notice::Kind::note, report);
    });
  }
  fill_order();
  is_news |=
      std::erase_if(notices_.shown, [](const Notice& notice) { return notice.has_expired(); }) > 0;
  return is_news || is_busy();
}

void Session::select_all(std::span<const Part> parts) {
  // Each edit searches the others, so a drag's time grows with the square of this.
  constexpr size_t most = 500;
  if (parts.size() > most)
    notices_.add(Notice::Kind::warning, fmt::format("only {} parts can be selected at once", most));
  selected_.assign(parts.begin(), parts.begin() + static_cast<ptrdiff_t>(min(parts.size(), most)));
  if (std::ranges::count(selected_, PartKind::object, &Part::kind) > 0) renderer_.expect_moves();
}

void Session::toggle(std::span<const Part> parts) {
  std::vector<Part> all = selected_;
  const size_t taken =
      std::erase_if(all, [&](Part part) { return std::ranges::count(parts, part) > 0; });
  if (taken < parts.size()) all.insert(all.end(), parts.begin(), parts.end());
  select_all(all);
}

std::optional<Part> Session::object_at(const Pick& pick) const {
  return parts().object_with(pick.is_sphere, pick.index, shown_.edits);
}

void Session::build(std::function<void(Builder&)> change) {
  once_built([this, change = std::move(change)] {
    document_.commit();
    Builder builder(*file_->scene, document_.overrides());
    change(builder);
    document_.commit();
  });
}

void Session::require_within_asset_root(const std::filesystem::path& file) const {
  const AssetScope scope({.asset_root = asset_root_});
  if (!scope.contains(weakly_canonical(absolute(file)))) throw scope.refusal_of(file.native());
}

void Session::set_texture(Part material, const std::string& slot, const TextureChoice& choice) {
  Edits& edits = document_.overrides().edits;
  PartEdit edit = parts().edit_of(material, edits);
  edit.textures[slot] = choice;
  parts().replace_edit(material, std::move(edit), edits);
  if (choice.file.empty()) return;
  // The value multiplies the texture, which should first be seen as it is.
  const std::optional<PropertyValue> value = parts().value_of(material, slot, edits);
  const auto* color = value ? std::get_if<Vec3d>(&*value) : nullptr;
  if (color != nullptr && max_component(*color) <= 1)
    parts().edit(material, slot, Vec3d::all(1), edits);
  if (value && color == nullptr && std::get<double>(*value) <= 1)
    parts().edit(material, slot, 1.0, edits);
  if (slot == "opacity" && parts().material(material.index, edits).alpha_mode == AlphaMode::opaque)
    parts().edit(material, "alpha_mode", std::string("blend"), edits);
}

std::optional<Aov> Session::shown_aov() const {
  return aov_ && document_.overrides().settings.aov.has(*aov_) ? aov_ : std::nullopt;
}

void Session::show_aov(std::optional<Aov> aov) {
  aov_ = aov;
  if (aov) document_.overrides().settings.aov.set(*aov, true);
}

}  // namespace lambent::viewer
