// The objects of an FBX file, how they are connected, and the values of their properties in time.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "lambent/base/vector.hpp"
#include "lambent/io/assimp/helper/fbx_records.hpp"

namespace lambent::fbx {

/// The keys of one number. Times are in seconds.
class Curve {
 public:
  /// In text files from version 7.2 on, slopes are written as the bits of their floats.
  Curve(const Record& record, bool has_slopes_as_bits);

  bool empty() const { return keys_.empty(); }
  double end() const { return keys_.back().time; }
  double at(double time) const;

 private:
  /// With the shape of the span that follows it.
  struct Key {
    double time, value;
    uint32_t flags = 0;
    double slope_out = 0, next_slope_in = 0;
  };

  std::vector<Key> keys_;
};

struct Object {
  /// A property's record has its name, two types and its flags before its values.
  static constexpr size_t first_value = 4;

  const Record* record = nullptr;
  std::string_view name;
  std::string_view kind;  ///< Such as "Mesh" or "Cluster".
  std::map<std::string_view, const Record*> properties;
  const Object* defaults = nullptr;
  /// What is connected to it, in the file's order, and to which of its properties if any.
  std::vector<std::pair<const Object*, std::string_view>> sources;
  /// By property and component.
  std::map<std::pair<std::string_view, size_t>, Curve> curves;

  /// Those of its sources that are records of that name, and have that kind if one is given.
  std::vector<const Object*> children(std::string_view record_name,
                                      std::string_view of_kind = "") const;
  const Object* source_of(std::string_view property) const;

  double number(std::string_view property, double otherwise, std::optional<double> time = {},
                size_t component = 0) const;
  Vec3d vector(std::string_view property, double otherwise, std::optional<double> time = {}) const;
  std::string_view text(std::string_view property) const;
};

/// The name of a texture's or a video's file.
std::string_view file_of(const Object& texture);

/// The file's bytes must outlive it. Its methods throw InputError with the reason alone.
class Document {
 public:
  /// Plays the chosen take, or else for each property the first that has keys for it.
  Document(std::string_view bytes, const std::optional<std::string>& take);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Object& root() const { return objects_.at(0); }
  const Object& settings() const { return settings_; }
  /// The bytes of a texture's picture. Empty unless the file holds them.
  std::string_view embedded(const Object& texture) const;
  double seconds() const { return seconds_; }

 private:
  void read_objects();
  void connect();
  /// Returns the time of the last key.
  double add_curves(const Object& node, Object& object, std::string_view property) const;
  void play(const Object& take);

  File file_;
  Object settings_;
  std::map<std::string, Object> templates_;
  std::map<int64_t, Object> objects_;
  /// By file name. Of the videos that share a picture, only one has its bytes.
  std::map<std::string_view, const Record*> contents_;
  mutable std::map<const Record*, std::string> decoded_;
  std::vector<const Object*> takes_;
  /// What each curve node animates.
  std::multimap<const Object*, std::pair<Object*, std::string_view>> targets_;
  double seconds_ = 0;
};

}  // namespace lambent::fbx
