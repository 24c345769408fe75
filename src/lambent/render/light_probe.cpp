// The question is how much light arrives at the surfaces in view, and not how bright the picture
// is: a black object may be well lit, and one bright lamp may light nothing. So the probe renders a
// stand-in of the scene in grey clay, and counts the points in view that are not nearly black.
#include "lambent/render/light_probe.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "lambent/device/cpu/probe.hpp"
#include "lambent/image/exposure.hpp"
#include "lambent/render/baked_scene.hpp"

namespace lambent {
namespace {

/// So fine that all of a pixel's samples see the same point.
constexpr uint32_t probe_height = 2048;
constexpr size_t most_probed_views = 16;
/// Of all views together. More rays are sent, in rounds, if the shapes fill little of the picture.
constexpr uint32_t wanted_points = 256;
constexpr uint32_t most_probe_rounds = 64;
constexpr uint32_t samples_per_point = 64;

/// A surface that is this bright of itself shows without any light.
constexpr float least_glow = 0.05f;
/// A spotlight may leave most of a stage dark on purpose. Lit points are counted among those that
/// need light, and dark ones among all.
constexpr double least_lit_share = 0.15;
constexpr double negligible_dark_share = 0.1;

bool lets_light_through(const Material& material) {
  const auto* pbr = std::get_if<MetallicRoughness>(&material.surface);
  if (pbr != nullptr) return pbr->transmission.peak() + pbr->diffuse_transmission.weight.peak() > 0;
  return material.solid_ior() || std::holds_alternative<Dielectric>(material.surface);
}

// Glass becomes a gauze that shadow rays pass through. So the probe finds a lamp in a bulb at once,
// where a path tracer might need thousands of samples.
Material stand_in_for(Material material) {
  constexpr float albedo = 0.6f;
  constexpr float gauze_opacity = 0.2f;
  if (lets_light_through(material)) {
    material.alpha_mode = AlphaMode::blend;
    material.opacity = {gauze_opacity};
    material.vertex_colors = false;
  }
  if (!std::holds_alternative<Unlit>(material.surface)) material.surface = Diffuse{};
  material.color = {Rgb::all(albedo)};
  material.interior = {};
  material.normal.reset();
  return material;
}

/// Borrows a scene's shapes for as long as it lives, since a copy of the meshes would be slow.
class StandInScene {
 public:
  explicit StandInScene(Scene& original) : original_(original) {
    for (const Material& each : original.materials) scene_.materials.push_back(stand_in_for(each));
    scene_.point_lights = original.point_lights;
    scene_.distant_lights = original.distant_lights;
    scene_.settings.max_depth = 8;
    swap_shapes();
  }
  ~StandInScene() { swap_shapes(); }
  StandInScene(const StandInScene&) = delete;
  StandInScene& operator=(const StandInScene&) = delete;

  const Scene& seen_by(Camera camera) {
    const double width = probe_height * clamp(camera.aspect_ratio.value_or(4.0 / 3), 0.125, 8.0);
    scene_.settings.size = Size{static_cast<uint32_t>(width), probe_height};
    camera.aperture = 0;
    scene_.cameras = {camera};
    return scene_;
  }

 private:
  void swap_shapes() {
    scene_.meshes.swap(original_.meshes);
    scene_.instances.swap(original_.instances);
    scene_.spheres.swap(original_.spheres);
  }

  Scene& original_;
  Scene scene_;
};

enum class Sight : uint8_t { background, glowing, lit, dark };

/// Roberts's R2 sequence, whose first points are spread evenly however many are taken.
uint32_t probed_pixel(uint32_t index, Size size) {
  const auto along = [&](uint32_t step, uint32_t side) {
    const uint32_t fraction = (1U << 31) + index * step;
    return static_cast<uint32_t>(uint64_t{fraction} * side >> 32);
  };
  return along(0x91e10da5, size.height) * size.width + along(0xc13fa9a9, size.width);
}

Sight sight_at(const cpu::HostScene& host, FrameRequest frame, uint32_t pixel) {
  const cpu::Probe with_light(host, frame);
  frame.setup.max_depth = 0;
  const kernel::SampleResult own = cpu::Probe(host, frame).trace(pixel, 0);
  if (own.covered == 0) return Sight::background;
  const float glow = max_component(own.radiance);
  if (glow >= least_glow) return Sight::glowing;

  // The sum only grows, so a well-lit point is done after a sample or two.
  float sum = 0;
  for (uint32_t sample = 0; sample < samples_per_point; ++sample) {
    const float radiance = max_component(with_light.trace(pixel, sample).radiance);
    if (radiance > glow) sum += radiance - glow;
    if (sum >= darkest_visible * samples_per_point) return Sight::lit;
  }
  return Sight::dark;
}

}  // namespace

bool own_lights_suffice(Scene& scene, std::span<const Camera> views,
                        const std::shared_ptr<bake::Geometry>& shapes) {
  StandInScene stand_in(scene);
  BakedScene baked;
  std::vector<FrameRequest> frames(min(views.size(), most_probed_views));
  for (size_t i = 0; i < frames.size(); ++i) {
    const Scene& seen = stand_in.seen_by(views[i * views.size() / frames.size()]);
    baked.update(seen, baked.check(seen, i == 0 ? Changes::all() : Changes{}, true), shapes);
    frames[i] = baked.frame();
  }
  cpu::HostScene host;
  baked.for_each_part(Changes::all(), [&](const auto& part) { host.set(part); });

  std::vector<Sight> sights;
  const auto count = [&](Sight sight) {
    return static_cast<double>(std::ranges::count(sights, sight));
  };
  const auto points = [&] { return static_cast<double>(sights.size()) - count(Sight::background); };
  for (uint32_t round = 0; round < most_probe_rounds && points() < wanted_points; ++round) {
    sights.resize(sights.size() + wanted_points);
    tbb::parallel_for(round * wanted_points, (round + 1) * wanted_points, [&](uint32_t i) {
      const FrameRequest& frame = frames[i % frames.size()];
      sights[i] = sight_at(host, frame, probed_pixel(i, frame.size()));
    });
  }
  const double lit = count(Sight::lit);
  const double dark = count(Sight::dark);
  return points() > 0 &&
         (lit >= least_lit_share * (lit + dark) || dark <= negligible_dark_share * points());
}

}  // namespace lambent
