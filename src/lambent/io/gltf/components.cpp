#include "lambent/io/gltf/components.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <type_traits>

#include "lambent/io/gltf/container.hpp"

namespace lambent::gltf {
namespace {

template <class T>
double read(const char* bytes) {
  return read_little_endian<T>(bytes);
}

template <class T>
double read_normalized(const char* bytes) {
  if constexpr (std::is_integral_v<T>) {
    // A signed type has one more negative value than positive ones, and that too means -1.
    return std::max(read<T>(bytes) / std::numeric_limits<T>::max(), -1.0);
  } else {
    return read<T>(bytes);
  }
}

template <class T>
constexpr ComponentType describe(ComponentCode code) {
  return {code, sizeof(T), std::is_unsigned_v<T>, read<T>, read_normalized<T>};
}

constexpr std::array component_types{
    describe<int8_t>(ComponentCode::int8),     describe<uint8_t>(ComponentCode::uint8),
    describe<int16_t>(ComponentCode::int16),   describe<uint16_t>(ComponentCode::uint16),
    describe<uint32_t>(ComponentCode::uint32), describe<float>(ComponentCode::float32)};

}  // namespace

const ComponentType& component_type(ComponentCode code) {
  return *std::ranges::find(component_types, code, &ComponentType::code);
}

const ComponentType& read_component_type(const JsonValue& code) {
  for (const ComponentType& type : component_types) {
    if (static_cast<uint64_t>(type.code) == code.integer()) return type;
  }
  code.fail(fmt::format("unknown component type {}", code.integer()));
}

}  // namespace lambent::gltf
