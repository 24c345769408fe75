// The files of one scene, the place in them that is being read, and the warnings about them.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <utility>

#include "lambent/io/conversion/entity.hpp"
#include "lambent/io/limits.hpp"
#include "lambent/io/source_file.hpp"

namespace lambent::conversion {

enum class Compression : uint8_t { gzip, zlib };

/// Its methods throw InputError with the reason alone. `naming_place` adds the place.
class Source {
 public:
  Source(const std::filesystem::path& path, LoadOptions options);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  Place place;

  const LoadOptions& options() const { return options_; }
  const SourceText& main_file() const { return main_; }

  /// Names are taken from the main file's folder, or else from one of these below it.
  void add_search_path(const std::filesystem::path& folder);
  /// The name from the main file's folder, of the first such file that exists.
  std::string located(const std::string& name) const;
  std::filesystem::path find(const std::string& name);
  /// A name that ends in .gz is expanded.
  std::string read(const std::filesystem::path& file);
  /// Bytes after the end of the stream are left alone.
  std::string expand(std::string_view bytes, Compression compression);
  /// The text of a file that another takes in. It counts towards the limits each time.
  const SourceText& text_of(const std::string& name);

  /// Call it before making triangles that no file lists.
  void count_generated(uint64_t triangles);

  /// Calls `parse(text)` for an included file, which may name those beside it.
  template <class Parse>
  void include(const std::string& name, const Parse& parse) {
    const Place outer = place;
    limits::include_depth.check(included_from_.size() + 1);
    const SourceText& text = text_of(name);
    included_from_.push_back(std::filesystem::path(located(name)).parent_path());
    parse(text);
    included_from_.pop_back();
    place = outer;
  }

  /// Returns `convert()`, and warns of the entity's parameters that it has not read.
  template <class Convert>
  auto reading(const Entity& entity, const Convert& convert) {
    const Place outer = std::exchange(place, entity.place);
    limits::entity_depth.check(++entity_depth_);
    const auto finish = [&] {
      warn_of_unread(entity);
      --entity_depth_;
      place = outer;
    };
    if constexpr (std::is_void_v<decltype(convert())>) {
      convert();
      finish();
    } else {
      auto result = convert();
      finish();
      return result;
    }
  }

  /// A warning is given once, with the place of its first case.
  void warn(const std::string& problem);
  /// Such as `material "hair" is drawn as matte`. That covers all of its parameters.
  void replace(const Entity& entity, std::string_view outcome);
  void drop(const Entity& entity) { replace(entity, "is ignored"); }

  template <class Work>
  auto naming_place(const Work& work) {
    try {
      return work();
    } catch (const InputError& error) {
      throw InputError(place.describe() + ": " + error.what());
    }
  }

 private:
  void warn_of_unread(const Entity& entity);

  LoadOptions options_;
  SourceText main_;
  std::map<std::string, std::filesystem::path> files_;
  std::map<std::filesystem::path, SourceText> texts_;
  std::set<std::string> warnings_;
  std::vector<std::filesystem::path> search_paths_, included_from_;
  uint64_t entity_depth_ = 0, generated_triangles_ = 0;
  uint64_t includes_ = 0, included_bytes_ = 0, distinct_text_bytes_ = 0;
  uint64_t compressed_bytes_ = 0, expanded_bytes_ = 0;
};

/// What `make()` gave for the same key before. It may itself add to the map.
template <class Map, class Make>
const typename Map::mapped_type& remembered(Map& map, const typename Map::key_type& key,
                                            const Make& make) {
  if (const auto found = map.find(key); found != map.end()) return found->second;
  return map.emplace(key, make()).first->second;
}

}  // namespace lambent::conversion
