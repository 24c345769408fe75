// The answer to one request for a pose.
#pragma once

#include <nlohmann/json.hpp>

#include <set>
#include <span>

#include "lambent/base/vector.hpp"

namespace lambent::assimp {

using Json = nlohmann::json;

inline Json to_json(Vec3d v) { return {v.x, v.y, v.z}; }

struct Reply {
  Json json{{"images", Json::array()},    {"materials", Json::array()}, {"meshes", Json::array()},
            {"instances", Json::array()}, {"cameras", Json::array()},   {"lights", Json::array()}};
  std::string data;
  std::set<std::string> warnings;

  /// Only the first example of each kind is kept.
  void warn_once(const std::string& kind, const std::string& example) {
    const auto next = warnings.lower_bound(kind);
    if (next == warnings.end() || !next->starts_with(kind)) warnings.insert(kind + example);
  }

  /// Appends to one of the lists, and returns the index.
  size_t add(const char* list, Json element) {
    json[list].push_back(std::move(element));
    return json[list].size() - 1;
  }

  /// Returns where the values lie in the data.
  template <class Values>
  Json store(const Values& values) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    data.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return {data.size() - bytes.size(), bytes.size()};
  }
};

}  // namespace lambent::assimp
