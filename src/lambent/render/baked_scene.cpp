#include "lambent/render/baked_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/bake/camera.hpp"
#include "lambent/bake/enclosure.hpp"
#include "lambent/bake/view_lighting.hpp"
#include "lambent/bake/volumes.hpp"
#include "lambent/kernel/integrator/presence.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/extent.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {

namespace {

bool has_fog(const bake::Materials& baked) {
  return !baked.grids.media.empty() ||
         std::ranges::any_of(baked.arrays.materials, &kernel::Material::bounds_volume) ||
         !std::ranges::all_of(baked.arrays.media, is_black, &kernel::Medium::scattering);
}

/// The search for caustics takes several times as long as the rest of a sample. Data sets, whose
/// lamps belong to their views, must not pay that, so only a few of their samples search.
uint8_t caustics_period(const kernel::LightArrays<bake::Array>& lights,
                        const kernel::ViewLighting& view, const Settings& settings) {
  if (lights.casters.empty()) return 0;
  if (!lights.point_lights.empty() ||
      std::ranges::any_of(lights.distant_lights, &kernel::DistantLight::is_delta)) {
    return 1;
  }
  if (std::ranges::none_of(std::span(view.lights).first(view.count),
                           &kernel::ViewLight::is_delta)) {
    return 0;
  }
  // A clamp would take away the light that one sample carries for many.
  return settings.clamp > 0 ? 1 : 32;
}

}  // namespace

Changes BakedScene::changes_in(const Scene& scene, const bake::Geometry* shapes) const {
  return {
      shapes != nullptr && (shapes != geometry_.get() || shapes->revision != geometry_revision_),
      scene.materials != source_.materials || scene.volumes != source_.volumes,
      scene.environment != source_.environment,
      scene.point_lights != source_.point_lights || scene.distant_lights != source_.distant_lights};
}

Changes BakedScene::check(const Scene& scene, Changes changes, bool shapes_are_baked) const {
  validate_view(scene);
  if (const Size size = frame_size(scene); size.area() > pixel_limit) {
    throw InputError(fmt::format("{}x{} is more than the limit of {} pixels", size.width,
                                 size.height, pixel_limit));
  }
  changes.shapes |=
      !shapes_are_baked && scene.settings.build_effort != source_.settings.build_effort;
  changes.materials |= changes.shapes || scene.settings.clay != source_.settings.clay;
  changes.lights |= changes.materials || changes.environment ||
                    scene.settings.light_picking != source_.settings.light_picking;
  if (changes.shapes && !shapes_are_baked) validate_shapes(scene);
  if (changes.lights) validate_lights(scene);
  return changes;
}

Changes BakedScene::update(const Scene& scene, Changes changes,
                           std::shared_ptr<bake::Geometry> shapes,
                           const bake::BuildContext& build) {
  // `check` sets `lights` whenever any part has changed.
  if (changes.lights) {
    const std::vector<Material> materials = bake::materials_in_effect(scene);
    if (changes.shapes) {
      geometry_ = shapes ? std::move(shapes)
                         : std::make_shared<bake::Geometry>(bake::bake_geometry(scene, build));
    }
    if (changes.materials) {
      materials_ = bake::bake_materials(materials);
      bake::add_volumes(scene.volumes, geometry_->origin, materials_);
      source_.materials = scene.materials;
      source_.volumes = scene.volumes;
      changes.shapes |= bake::tag_primitives(*geometry_, materials);
      geometry_revision_ = geometry_->revision;
    }
    if (changes.environment) {
      environment_ = bake::bake_environment(scene.environment.value_or(Environment{}));
      source_.environment = scene.environment;
    }
    source_.point_lights = scene.point_lights;
    source_.distant_lights = scene.distant_lights;
    lights_ = bake::bake_lights(scene, materials, *geometry_, environment_);
  }
  source_.settings = scene.settings;
  if (changes.shapes || changes.materials) identities_ = {};
  if (source_.settings.aov.has_ids() && !identities_.names) {
    identities_ = bake::bake_identities(scene, *geometry_);
    changes.lights = true;  // They go to the device together.
  }
  if (changes.shapes) lowest_point_.reset();
  if (source_.settings.shadow_catcher && !source_.settings.ground_height && !lowest_point_) {
    lowest_point_ = tight_bounds(scene).low.y;
  }
  size_ = frame_size(scene);
  set_views({{{scene.cameras[0], source_.settings.seed}}});
  return changes;
}

void BakedScene::set_views(std::span<const View> views) {
  const Settings& settings = source_.settings;
  const bool cutaway =
      settings.cutaway && std::ranges::any_of(geometry_->flags, kernel::can_be_cut_away);
  const bool has_lighting = std::ranges::any_of(views, &View::has_own_lighting);
  const bool camera_moves = std::ranges::any_of(views, &View::is_blurred);
  const kernel::Features needed = features() | (camera_moves ? kernel::feature::motion : 0) |
                                  (cutaway ? kernel::feature::cutaway : 0) |
                                  (has_lighting ? kernel::feature::view_lighting : 0);
  const auto area = static_cast<uint32_t>(size_.area());
  const bool has_background = source_.environment && source_.environment->background;
  frame_ = {{
      .setup = {.width = size_.width,
                .pixels_per_view = area,
                .max_depth = settings.max_depth,
                .transparent = settings.transparent,
                .cutaway = cutaway,
                .has_motion = kernel::has(needed, kernel::feature::motion),
                .beams_suffice = !camera_moves && materials_.grids.media.empty(),
                .world_up = settings.world_up,
                .origin = geometry_->origin.position,
                .has_background = has_background,
                .background = has_background ? *source_.environment->background : Rgb{}},
      .pixel_count = area * static_cast<uint32_t>(views.size()),
      .sampler = settings.sampler,
      .variant = kernel::choose_variant(needed),
      .film = {static_cast<float>(settings.clamp), static_cast<float>(settings.noise_threshold),
               settings.measures_noise(), settings.transparent},
      .has_fog = has_fog(materials_),
  }};
  frame_.film.set_aovs(settings.aov);
  for (const View& view : views) {
    const kernel::Camera camera =
        bake::bake_camera(view.camera, size_, settings.filter, geometry_->origin);
    const Vec3 ray_start = camera.position - camera.frame.z * camera.clip_near;
    frame_.views.push_back({camera, view.seed,
                            bake::media_around(ray_start, *geometry_, materials_),
                            bake::bake_view_lighting(view, lights_, geometry_->origin),
                            bake::bake_camera_motion(view.camera, camera, geometry_->origin)});
    // The views that have caustics at all agree on the period.
    frame_.setup.caustics_period =
        max(frame_.setup.caustics_period,
            caustics_period(lights_.arrays, frame_.views.back().lighting, settings));
    frame_.setup.has_far_plane |= view.camera.clip_far.has_value();
    frame_.setup.starts_in_media |= frame_.views.back().media != kernel::WideMediumStack{};
  }
  if (settings.shadow_catcher) {
    const double height = settings.ground_height ? *settings.ground_height : lowest_point_.value();
    frame_.setup.catches_shadows = true;
    frame_.setup.ground_height = geometry_->origin({0, height, 0}).y;
  }
}

}  // namespace lambent
