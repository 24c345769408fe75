// The options of `batch`.
#pragma once

#include "cli/batch/ledger.hpp"
#include "cli/batch/transforms.hpp"
#include "cli/batch/views.hpp"
#include "cli/render_options.hpp"
#include "cli/shard.hpp"

namespace lambent::cli {

class BatchOptions {
 public:
  /// They write to this object, which must stay where it is.
  std::vector<Option> declare();
  /// Call it when all are taken. Throws InputError if they do not fit together.
  void settle();

  RenderOptions render;
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  std::vector<std::string> extensions;
  Shard shard;
  bool normalizes = false;
  bool drops_lights = false;
  bool shows_back_faces = false;
  bool separates_noise = false;
  bool trusts_lights = false;
  bool counts_degenerate = false;
  bool is_begun_by_0_2 = false;
  ViewPlan views;
  std::vector<Camera> given_cameras;  ///< In place of those of `views`.
  // The same for every model, whatever its file says.
  Size size;
  AovSet layers;
  Recipe recipe;

 private:
  std::vector<Option> declare_own();
  void settle_choices();
  void read_given_cameras(std::optional<Size> given_size);

  std::optional<std::filesystem::path> transforms_;
  bool z_is_up_ = false;
};

}  // namespace lambent::cli
