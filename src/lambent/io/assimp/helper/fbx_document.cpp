#include "lambent/io/assimp/helper/fbx_document.hpp"

#include <algorithm>
#include <bit>

#include "lambent/base/error.hpp"
#include "lambent/base/names.hpp"
#include "lambent/io/mesh/base64.hpp"

namespace lambent::fbx {
namespace {

constexpr double ticks_per_second = 46'186'158'000;

// Of a key's flags.
constexpr uint32_t is_constant = 0x2;
constexpr uint32_t is_cubic = 0x8;
constexpr uint32_t takes_next_value = 0x100;  ///< If it is constant.
constexpr uint32_t has_no_slopes = 0x200;     ///< It has tension, continuity and bias instead.

uint32_t to_bits(double number) {
  return std::abs(number) < 0x1p32 ? static_cast<uint32_t>(static_cast<int64_t>(number)) : 0;
}

/// A name is stored as "Class::name" in text, and as "name", 0, 1, "Class" in binary.
std::string_view name_in(std::string_view stored) {
  if (const size_t end = stored.find('\0'); end != std::string_view::npos)
    return stored.substr(0, end);
  const size_t colons = stored.find("::");
  return colons == std::string_view::npos ? stored : stored.substr(colons + 2);
}

Object object_of(const Record& record) {
  Object object{&record, name_in(record.text(1)), record.text(2)};
  for (const Record& property : record["Properties70"].children)
    object.properties[property.text(0)] = &property;
  return object;
}

/// Blender names a take after its object and its action, as in "Armature|Walk".
size_t find_take(const std::vector<const Object*>& takes, const std::string& choice) {
  std::vector<std::string_view> names(takes.size());
  std::ranges::transform(takes, names.begin(), &Object::name);
  const auto is_its_action = [&](std::string_view name) { return name.ends_with('|' + choice); };
  if (std::ranges::count(names, choice) == 0 && std::ranges::count_if(names, is_its_action) == 1) {
    return std::ranges::find_if(names, is_its_action) - names.begin();
  }
  return find_name_or_index("animation", choice, names);
}

}  // namespace

Curve::Curve(const Record& record, bool has_slopes_as_bits) {
  const std::vector<double> times = record["KeyTime"].numbers();
  const std::vector<double> values = record["KeyValueFloat"].numbers();
  for (size_t i = 0; i < min(times.size(), values.size()); ++i) {
    const double time = times[i] / ticks_per_second;
    if (!std::isfinite(time) || (i > 0 && time < end()))
      throw InputError("the keys of an animation are out of order");
    keys_.push_back({time, values[i]});
  }
  // Runs of keys share their flags, and four numbers that start with two slopes.
  const std::vector<double> run_lengths = record["KeyAttrRefCount"].numbers();
  const std::vector<double> flags = record["KeyAttrFlags"].numbers();
  const std::vector<double> data = record["KeyAttrDataFloat"].numbers();
  const auto slope = [&](size_t i) {
    return has_slopes_as_bits ? std::bit_cast<float>(to_bits(data[i])) : data[i];
  };
  auto key = keys_.begin();
  for (size_t run = 0; run < min(run_lengths.size(), min(flags.size(), data.size() / 4)); ++run) {
    for (uint32_t left = to_bits(run_lengths[run]); left > 0 && key != keys_.end(); --left, ++key) {
      *key = {key->time, key->value, to_bits(flags[run]), slope(4 * run), slope(4 * run + 1)};
    }
  }
}

double Curve::at(double time) const {
  // Ticks and frames round differently, and a step must not come a frame late.
  const auto next = std::ranges::upper_bound(keys_, time + 1e-9, {}, &Key::time);
  if (next == keys_.begin()) return next->value;
  const Key& key = next[-1];
  if (next == keys_.end()) return key.value;
  if ((key.flags & is_constant) != 0)
    return (key.flags & takes_next_value) != 0 ? next->value : key.value;
  const double duration = next->time - key.time;
  const double t = (time - key.time) / duration;
  if ((key.flags & (is_cubic | has_no_slopes)) != is_cubic)
    return std::lerp(key.value, next->value, t);
  return std::lerp(key.value, next->value, square(t) * (3 - 2 * t)) +
         duration * t * (1 - t) * (key.slope_out * (1 - t) - key.next_slope_in * t);
}

std::vector<const Object*> Object::children(std::string_view record_name,
                                            std::string_view of_kind) const {
  std::vector<const Object*> found;
  for (const auto& [source, property] : sources) {
    if (property.empty() && source->record->name == record_name &&
        (of_kind.empty() || source->kind == of_kind)) {
      found.push_back(source);
    }
  }
  return found;
}

const Object* Object::source_of(std::string_view property) const {
  const auto found =
      std::ranges::find_if(sources, [&](const auto& source) { return source.second == property; });
  return found != sources.end() ? found->first : nullptr;
}

double Object::number(std::string_view property, double otherwise, std::optional<double> time,
                      size_t component) const {
  if (const auto curve = curves.find({property, component}); time && curve != curves.end())
    return curve->second.at(*time);
  if (const auto own = properties.find(property); own != properties.end())
    return own->second->number(first_value + component);
  return defaults != nullptr ? defaults->number(property, otherwise, {}, component) : otherwise;
}

Vec3d Object::vector(std::string_view property, double otherwise,
                     std::optional<double> time) const {
  return {number(property, otherwise, time, 0), number(property, otherwise, time, 1),
          number(property, otherwise, time, 2)};
}

std::string_view Object::text(std::string_view property) const {
  const auto own = properties.find(property);
  return own != properties.end() ? own->second->text(first_value) : "";
}

std::string_view file_of(const Object& texture) {
  for (const char* key : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view name = (*texture.record)[key].text(); !name.empty()) return name;
  }
  return "";
}

Document::Document(std::string_view bytes, const std::optional<std::string>& take)
    : file_(parse(bytes)), settings_(object_of(file_.root["GlobalSettings"])) {
  read_objects();
  connect();
  if (take && !takes_.empty()) takes_ = {takes_[find_take(takes_, *take)]};
  for (const Object* each : takes_) play(*each);
}

std::string_view Document::embedded(const Object& texture) const {
  const std::vector<const Object*> videos = texture.children("Video");
  const auto shared = contents_.find(file_of(videos.empty() ? texture : *videos[0]));
  if (shared == contents_.end()) return "";
  const bool has_own = !videos.empty() && !(*videos[0]->record)["Content"].text().empty();
  const Record& content = has_own ? (*videos[0]->record)["Content"] : *shared->second;
  if (!file_.is_text) return content.text();
  const auto [entry, is_new] = decoded_.try_emplace(&content);
  for (size_t i = 0; is_new && i < content.values.size(); ++i)
    entry->second += decode_base64(content.text(i));
  return entry->second;
}

void Document::read_objects() {
  for (const Record& type : file_.root["Definitions"].children) {
    const Record& defaults = type["PropertyTemplate"];
    templates_[std::string(type.text() == "NodeAttribute" ? defaults.text() : type.text())] =
        object_of(defaults);
  }
  objects_[0] = {&file_.root};
  for (const Record& record : file_.root["Objects"].children) {
    if (record.integer() == 0) continue;
    Object& object = objects_[record.integer()] = object_of(record);
    // Cameras and lights are both attributes, and only one of the two gets a template.
    const auto defaults =
        templates_.find(record.name == "NodeAttribute" ? "Fbx" + std::string(object.kind)
                                                       : std::string(record.name));
    if (defaults != templates_.end()) object.defaults = &defaults->second;
    if (record.name == "AnimationStack") takes_.push_back(&object);
    if (!record["Content"].text().empty()) contents_.emplace(file_of(object), &record["Content"]);
  }
}

void Document::connect() {
  for (const Record& connection : file_.root["Connections"].children) {
    const auto source = objects_.find(connection.integer(1));
    const auto target = objects_.find(connection.integer(2));
    if (source == objects_.end() || target == objects_.end() || connection.text().starts_with('P'))
      continue;
    const std::string_view property = connection.text(3);
    target->second.sources.emplace_back(&source->second, property);
    if (!property.empty()) targets_.insert({&source->second, {&target->second, property}});
  }
}

// Where layers animate the same property, only the first counts.
double Document::add_curves(const Object& node, Object& object, std::string_view property) const {
  double last_key = 0;
  for (const auto& [source, channel] : node.sources) {
    const std::pair key(property, size_t{channel == "d|Y" ? 1U : channel == "d|Z" ? 2U : 0U});
    if (object.curves.contains(key)) continue;
    Curve curve(*source->record, file_.is_text && file_.version >= 7200);
    if (curve.empty()) continue;
    last_key = max(last_key, curve.end());
    object.curves.emplace(key, std::move(curve));
  }
  return last_key;
}

void Document::play(const Object& take) {
  double last_key = 0;
  for (const Object* layer : take.children("AnimationLayer")) {
    for (const Object* node : layer->children("AnimationCurveNode")) {
      const auto target = targets_.find(node);
      if (target == targets_.end()) continue;
      const auto [object, property] = target->second;
      last_key = max(last_key, add_curves(*node, *object, property));
    }
  }
  const double stop = take.number("LocalStop", 0) / ticks_per_second;
  if (last_key > 0) seconds_ = max(seconds_, stop > 0 && std::isfinite(stop) ? stop : last_key);
}

}  // namespace lambent::fbx
