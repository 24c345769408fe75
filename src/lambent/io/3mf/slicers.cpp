#include "lambent/io/3mf/slicers.hpp"

#include <algorithm>

namespace lambent::three_mf {

SlicerVolumes::SlicerVolumes(const Part& config, Repairs& repairs) {
  constexpr Repair negative_volumes = "negative volumes are not cut out";
  for (const pugi::xml_node object : config.root().children("object")) {
    for (const pugi::xml_node volume : object.children("volume")) {
      const auto value_of = [&](const char* key) -> std::string_view {
        return volume.find_child_by_attribute("metadata", "key", key).attribute("value").value();
      };
      const std::string_view type = value_of("volume_type");
      if (type == "ModelPart" || (type.empty() && value_of("modifier") != "1")) continue;
      last_by_first_[read_index(object, "id")][read_index(volume, "firstid")] =
          read_index(volume, "lastid");
      if (type == "NegativeVolume")
        repairs.note(negative_volumes, [&] { return describe(object); });
    }
  }
}

std::vector<pugi::xml_node> SlicerVolumes::printed(pugi::xml_node object,
                                                   std::vector<pugi::xml_node> triangles) const {
  const auto ranges = last_by_first_.find(read_index(object, "id"));
  if (ranges == last_by_first_.end()) return triangles;
  size_t next = 0;
  for (const auto& [first, last] : ranges->second) {
    for (next = max<size_t>(next, first); next <= last && next < triangles.size(); ++next)
      triangles[next] = {};
  }
  std::erase(triangles, pugi::xml_node{});
  return triangles;
}

bool is_painted(pugi::xml_node triangle) {
  const std::string_view name = triangle.last_attribute().name();
  return name == "paint_color" || name.ends_with(":mmu_segmentation");
}

}  // namespace lambent::three_mf
