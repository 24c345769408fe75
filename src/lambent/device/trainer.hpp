// The order in which the guiding field is trained, for any back end.
#pragma once

#include "lambent/bake/guiding_cells.hpp"
#include "lambent/device/training.hpp"

namespace lambent {

/// A survey with a few photons divides the scene into cells. Then a quarter of the photons make a
/// first field, so that the rest can tell which light is still hard to find with it.
///
/// `Backend` has a template `Buffer`, and runs `trace_photons` and `learn` over a range of photons
/// or of cells.
template <class Backend>
class Trainer {
 public:
  /// The scene and the table are in the device's memory, and must stay there.
  Trainer(TrainingPlan plan, const kernel::SceneView& scene,
          kernel::ConstSpan<kernel::SobolTable> sobol)
      : plan_(plan),
        samples_(plan.surveying_photons() * kernel::SurfaceSample::most_per_photon),
        view_(std::span<const kernel::ViewSetup>({{}})) {
    data_.job = kernel::PhotonJob::in(scene, view_.view(), sobol);
    samples_.zero();
    data_.samples = samples_.span();
    lay_out(bake::make_guiding_cells({}, 0));
  }

  /// Returns whether the field is finished.
  bool advance(uint32_t most_photons) {
    for (uint32_t budget = most_photons; budget > 0 && stage_ < stages.size();) {
      const Stage stage = stages.at(stage_);
      const uint32_t cost = stage == Stage::learn ? photons_per_cell_learned : 1;
      const uint32_t end = min(end_of(stage), next_ + max(budget / cost, 1U));
      if (stage == Stage::learn) {
        Backend::learn(data_, next_, end);
      } else {
        Backend::trace_photons(data_, next_, end);
      }
      budget -= min(budget, (end - next_) * cost);
      next_ = end;
      if (end == end_of(stage)) begin_next_stage();
    }
    return stage_ == stages.size();
  }

  const kernel::GuidingField& field() const { return data_.job.guiding; }
  uint64_t bytes() const {
    return nodes_.bytes() + cells_.bytes() + directions_.bytes() + lights_.bytes() +
           extents_.bytes() + sums_.bytes() + samples_.bytes() + view_.bytes();
  }

 private:
  template <class T>
  using Buffer = typename Backend::template Buffer<T>;

  enum class Stage : uint8_t { learn, survey, first_quarter, rest };
  /// Learning from no photons gives a field that guides nothing, which the next ones need.
  static constexpr std::array stages{Stage::learn,         Stage::survey, Stage::learn,
                                     Stage::first_quarter, Stage::learn,  Stage::rest,
                                     Stage::learn};
  /// They take about as long.
  static constexpr uint32_t photons_per_cell_learned = 32;

  uint32_t end_of(Stage stage) const {
    if (stage == Stage::learn) return cells_.size();
    if (stage == Stage::survey) return plan_.surveying_photons();
    return stage == Stage::first_quarter ? plan_.photons / 4 : plan_.photons;
  }

  void begin_next_stage() {
    if (stages.at(stage_) == Stage::survey) divide_into_cells();
    if (++stage_ == stages.size()) {
      sums_ = {};
      extents_ = {};
    } else {
      next_ = stages.at(stage_) == Stage::rest ? end_of(Stage::first_quarter) : 0;
    }
  }

  void divide_into_cells() {
    bake::BulkArray<kernel::SurfaceSample> found(samples_.size());
    bake::touch_pages(std::as_writable_bytes(std::span(found)));
    samples_.download(found);
    samples_ = {};
    data_.samples = {};
    const bake::GuidingCells cells = bake::make_guiding_cells(found, plan_.cells());
    data_.typical_flux = cells.typical_flux;
    data_.typical_score = cells.typical_score;
    lay_out(cells);
  }

  void lay_out(const bake::GuidingCells& from) {
    sums_ = {};
    nodes_ = Buffer<kernel::GuidingNode>(std::span(from.nodes));
    cells_ = Buffer<kernel::GuidingCell>(std::span(from.cells));
    extents_ = Buffer<kernel::CellExtent>(std::span(from.extents));
    directions_ = Buffer<kernel::DirectionMap>(from.cells.size());
    lights_ = Buffer<kernel::LightShares>(from.cells.size());
    sums_ = Buffer<kernel::CellSums>(from.cells.size());
    sums_.zero();
    data_.job.guiding = {kernel::named(nodes_.view(), "guiding nodes"),
                         kernel::named(cells_.view(), "guiding cells"),
                         kernel::named(directions_.view(), "direction maps"),
                         kernel::named(lights_.view(), "light shares")};
    data_.cells = cells_.span();
    data_.directions = directions_.span();
    data_.lights = lights_.span();
    data_.extents = extents_.view();
    data_.sums = sums_.span();
  }

  TrainingPlan plan_;
  Buffer<kernel::GuidingNode> nodes_;
  Buffer<kernel::GuidingCell> cells_;
  Buffer<kernel::DirectionMap> directions_;
  Buffer<kernel::LightShares> lights_;
  Buffer<kernel::CellExtent> extents_;
  Buffer<kernel::CellSums> sums_;
  Buffer<kernel::SurfaceSample> samples_;
  Buffer<kernel::ViewSetup> view_;
  kernel::TrainingData data_{};
  size_t stage_ = 0;
  uint32_t next_ = 0;  ///< Photon or cell.
};

}  // namespace lambent
