// Which builder makes a scene's BVHs. None of this can change a picture.
#pragma once

#include <memory>

#include "lambent/bake/bvh/bvh8.hpp"

namespace lambent::bake {

/// Any thread may call it.
class GpuBuilder {
 public:
  virtual ~GpuBuilder() = default;

  /// A guess, while the driver starts. Infinite if there has turned out to be no GPU.
  virtual double seconds_until_ready() const { return 0; }
  /// None if it cannot, as when the GPU has too little memory. The host then builds that BVH.
  virtual std::optional<IndexedBvh8> build(const PrimitiveList& primitives) const = 0;
};

/// What is known of the job that a scene is baked for.
struct BuildContext {
  std::shared_ptr<const GpuBuilder> gpu;
  size_t view_count = 1;
  /// The device has another model or frame to render meanwhile.
  bool overlaps_rendering = false;
};

enum class Builder : uint8_t { sbvh, hlbvh, gpu };
inline constexpr std::array<std::string_view, 3> builder_names{"sbvh", "hlbvh", "gpu"};

/// With more primitives than this in all its BVHs, `BuildEffort::automatic` never picks the SBVH.
inline constexpr uint64_t most_primitives_for_sbvh = 1 << 21;

/// For `BuildEffort::automatic`, the one with which the whole job is likely to end soonest.
Builder choose_builder(const Settings& settings, const BuildContext& context, uint64_t primitives);

struct BuiltBvh {
  Bvh8 bvh;
  Builder builder;  ///< The host takes over from the GPU for a small BVH, or one that it fails on.
};

BuiltBvh build_with(Builder builder, const BuildContext& context, const PrimitiveList& primitives);

}  // namespace lambent::bake
