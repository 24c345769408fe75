#include "lambent/render/checkpoint.hpp"

#include <fmt/format.h>

#include "lambent/base/names.hpp"
#include "lambent/base/version.hpp"
#include "lambent/scene/defaults.hpp"
#include "lambent/scene/validate.hpp"

namespace lambent {
namespace {

std::string maker_of(const Renderer& renderer) {
  return fmt::format("Lambent {} on {}", version(), kind_of_device(renderer.statistics().device));
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path path, const Scene& scene, CheckpointOrigin origin,
                       const std::optional<Fingerprint>& as_read_by_0_2)
    : path_(std::move(path)), origin_(origin) {
  validate_view(scene);
  scene_ = fingerprint_of(scene);
  check_writable(path_);
  if (std::filesystem::exists(path_)) {
    const CheckpointHeader& found = found_.emplace(path_).header();
    check_fits(found, scene, found.is_made_by_0_2() ? as_read_by_0_2.value_or(scene_) : scene_);
  }
  remove_abandoned_writes(path_);
}

void Checkpoint::check_fits(const CheckpointHeader& found, const Scene& scene,
                            const Fingerprint& expected) const {
  const auto refuse = [&](std::string_view problem) {
    throw InputError(
        fmt::format("cannot resume from {}: {}; it is left as it is", path_.string(), problem));
  };
  if (const std::vector<std::string> names = differences(found.scene, expected); !names.empty()) {
    refuse(fmt::format("it is of another scene, which differs in {}", fmt::join(names, ", ")));
  }
  if (found.size != frame_size(scene)) refuse("its header is damaged: it has two sizes");
  if (found.has_variance != scene.settings.measures_noise()) {
    refuse("its header is damaged: it is of the wrong version for its settings");
  }
  const uint32_t samples = found.position.samples + found.position.pass_samples;
  if (const uint32_t wanted = goal_of(scene.settings).samples_per_pixel; samples > wanted) {
    refuse(fmt::format(
        "it has up to {0} samples a pixel, and only {1} are asked for; give --spp {0} or more",
        samples, wanted));
  }
}

bool Checkpoint::resume(Renderer& renderer, const WarningSink& warn) {
  since_saved_ = {};
  if (!found_) return false;
  const CheckpointHeader& header = found_->header();
  const bool takes_more = header.position.samples < renderer.goal_.samples_per_pixel;
  if (warn && header.origin.is_from_0_2 && takes_more) {
    warn(
        fmt::format("{} was begun by Lambent 0.2; new samples get the corrected physics of {}, "
                    "so where that differs the picture is a mix of the two",
                    path_.string(), version()));
  } else if (warn && header.made_by != maker_of(renderer)) {
    warn(fmt::format(
        "{} is from {}, and this is {}, so the picture may not have the bits of an unbroken run",
        path_.string(), in_quotes(header.made_by), in_quotes(maker_of(renderer))));
  }
  found_->read_film(std::bind_front(&Film::write, &renderer.film()));
  renderer.schedule_.go_to(saved_ = header.position);
  renderer.count(header.tally, header.render_seconds);
  renderer.reserve_batches();
  if (!renderer.settings_.aov.empty()) renderer.train();
  renderer.film().catch_up_aovs(header.position);
  found_.reset();
  return true;
}

void Checkpoint::save(const Renderer& renderer) {
  const kernel::Position position = renderer.schedule_.position();
  if (position == saved_) return;
  const Statistics& stats = renderer.statistics();
  write_checkpoint(path_,
                   {stats.size,
                    position,
                    {stats.rays, stats.nonfinite_samples, renderer.skipped_samples_},
                    stats.render_seconds,
                    maker_of(renderer),
                    scene_,
                    renderer.settings_.measures_noise(),
                    origin_},
                   std::bind_front(&Film::read, &renderer.film()));
  saved_ = position;
  since_saved_ = {};
}

}  // namespace lambent
