// The question is how much light arrives at the surfaces in view, and not how bright the picture
// is: a black object may be well lit, and one bright lamp may light nothing. So the probe renders a
// stand-in of the scene in grey clay, and counts the points in view that can be made out.
#include "lambent/render/light_probe.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "lambent/device/cpu/probe.hpp"
#include "lambent/render/baked_scene.hpp"

namespace lambent {
namespace {

/// So fine that all of a pixel's samples see the same point.
constexpr uint32_t probe_height = 2048;
constexpr size_t most_probed_views = 16;
/// Points that need light, of all views together. More rays are sent, in rounds, if such points
/// fill little of the picture.
constexpr uint32_t wanted_points = 256;
constexpr uint32_t least_points_per_view = 64;
constexpr uint32_t most_probe_rounds = 64;
constexpr uint32_t samples_per_point = 64;

/// A surface that is this bright of itself shows without any light.
constexpr float least_glow = 0.05f;
/// Radiances of the clay, as means of the three channels. In the benchmark rooms, nine points in
/// ten have more than 0.04, and the median is above 0.2.
constexpr float least_lit = 0.025f;
constexpr float least_bright = 0.1f;
/// Of the points that need light.
constexpr double least_lit_share = 0.4;
/// A spotlight leaves most of a stage dark on purpose. These are shares of the whole picture.
constexpr double least_stage_share = 0.4;
constexpr double least_spotlit_share = 0.05;

float least_of(const Textured<float>& number) {
  return number.texture ? min(number.value, number.low) : number.value;
}

/// Roughly the share of light that gets through the surface.
Textured<float> transmittance_of(const Material& material) {
  if (std::holds_alternative<Volume>(material.surface)) return {1};
  const float tint = max_component(material.color.peak());
  if (std::holds_alternative<Dielectric>(material.surface)) return {tint};
  const auto* pbr = std::get_if<MetallicRoughness>(&material.surface);
  if (pbr == nullptr) return {0};
  const DiffuseTransmission& diffuse = pbr->diffuse_transmission;
  const float scattered = diffuse.weight.peak() * max_component(diffuse.color.peak());
  const auto share = [&](float transmission, float metallic) {
    return (1 - metallic) * (transmission * tint + (1 - transmission) * scattered);
  };
  const Textured<float>& clear = pbr->transmission;
  const Textured<float>& metal = pbr->metallic;
  if (!clear.texture) {
    return {share(clear.value, metal.value), metal.texture, share(clear.value, metal.low)};
  }
  return {share(clear.value, least_of(metal)), clear.texture, share(clear.low, least_of(metal))};
}

// Glass becomes a gauze that shadow rays pass through. So the probe finds a lamp in a bulb at once,
// where a path tracer might need thousands of samples.
Material stand_in_for(Material material) {
  constexpr float albedo = 0.6f;
  constexpr float clearest_gauze = 0.8f;
  if (const Textured<float> through = transmittance_of(material); through.peak() > 0) {
    const float cover = material.alpha_mode == AlphaMode::blend ? material.opacity.peak() : 1;
    material.alpha_mode = AlphaMode::blend;
    material.opacity = {cover * (1 - clearest_gauze * min(through.value, 1.0f)), through.texture,
                        cover * (1 - clearest_gauze * min(through.low, 1.0f))};
    material.vertex_colors = false;
  }
  // The cutaway does not open a solid.
  material.double_sided |= material.solid_ior().has_value();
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
    scene_.volumes = original.volumes;
    scene_.settings.max_depth = 8;
    scene_.settings.cutaway = original.settings.cutaway;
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

enum class Sight : uint8_t { background, dark, lit, bright, glowing };
using Sights = std::vector<Sight>;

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
  if (max_component(own.radiance) >= least_glow) return Sight::glowing;

  // The sum only grows, so a bright point is done after a few samples.
  const float glow = average(own.radiance);
  float sum = 0;
  for (uint32_t sample = 0; sample < samples_per_point; ++sample) {
    const float radiance = average(with_light.trace(pixel, sample).radiance);
    if (radiance > glow) sum += radiance - glow;
    if (sum >= least_bright * samples_per_point) return Sight::bright;
  }
  return sum >= least_lit * samples_per_point ? Sight::lit : Sight::dark;
}

double count_of(const Sights& sights, Sight sight) {
  return static_cast<double>(std::ranges::count(sights, sight));
}

double needing_light(const Sights& sights) {
  return count_of(sights, Sight::dark) + count_of(sights, Sight::lit) +
         count_of(sights, Sight::bright);
}

bool is_well_lit(const Sights& sights) {
  const auto rays = static_cast<double>(sights.size());
  const double bright = count_of(sights, Sight::bright);
  const double needy = needing_light(sights);
  const bool is_spotlit = needy >= least_stage_share * rays && bright >= least_spotlit_share * rays;
  return is_spotlit || count_of(sights, Sight::lit) + bright >= least_lit_share * needy;
}

/// Fills in each view's sights.
void probe_views(StandInScene& stand_in, std::span<const Camera> views,
                 const std::shared_ptr<bake::Geometry>& shapes, std::span<Sights> of_view) {
  BakedScene baked;
  std::vector<FrameRequest> frames(of_view.size());
  for (size_t i = 0; i < frames.size(); ++i) {
    const Scene& seen = stand_in.seen_by(views[i * views.size() / frames.size()]);
    baked.update(seen, baked.check(seen, i == 0 ? Changes::all() : Changes{}, true), shapes);
    frames[i] = baked.frame();
  }
  cpu::HostScene host;
  baked.for_each_part(Changes::all(), [&](const auto& part) { host.set(part); });

  const uint32_t wanted =
      max(wanted_points / static_cast<uint32_t>(frames.size()), least_points_per_view);
  for (size_t view = 0; view < frames.size(); ++view) {
    const FrameRequest& frame = frames[view];
    Sights& sights = of_view[view];
    for (uint32_t first = 0; first < most_probe_rounds * wanted; first += wanted) {
      if (needing_light(sights) >= wanted) break;
      sights.resize(first + wanted);
      tbb::parallel_for(first, first + wanted, [&](uint32_t i) {
        sights[i] = sight_at(host, frame, probed_pixel(i, frame.size()));
      });
    }
  }
}

}  // namespace

bool own_lights_suffice(Scene& scene, std::span<const Camera> views,
                        const std::shared_ptr<bake::Geometry>& shapes) {
  if (views.empty()) return false;
  std::vector<Sights> of_view(min(views.size(), most_probed_views));
  StandInScene stand_in(scene);
  probe_views(stand_in, views, shapes, of_view);
  std::erase_if(of_view,
                [](const Sights& sights) { return std::ranges::max(sights) == Sight::background; });
  // More than three quarters of the views that see anything.
  return 4 * std::ranges::count_if(of_view, is_well_lit) > 3 * std::ssize(of_view);
}

}  // namespace lambent
