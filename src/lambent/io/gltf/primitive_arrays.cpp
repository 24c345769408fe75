#include "lambent/io/gltf/primitive_arrays.hpp"

namespace lambent::gltf {

PrimitiveArrays::PrimitiveArrays(JsonValue primitive, Accessors& accessors)
    : primitive_(std::move(primitive)), accessors_(accessors) {
  if (const auto extension = find_extension(primitive_, draco_extension)) {
    draco_ = decode_draco(*extension, accessors.buffers().view(extension->at("bufferView")).bytes);
  }
}

std::optional<Accessor> PrimitiveArrays::indices() const {
  if (draco_) return Accessor(draco_->indices, /*normalized=*/false);
  const std::optional<JsonValue> reference = primitive_.find("indices");
  return reference ? std::optional(accessors_.indices(*reference)) : std::nullopt;
}

Accessor PrimitiveArrays::attribute(std::string_view name) const {
  const Accessor& declared = accessors_.get(primitive_.at("attributes").at(name));
  if (!draco_) return declared;
  const auto decoded = draco_->attributes.find(name);
  if (decoded == draco_->attributes.end()) return declared;
  // The decoded count is taken over the declared one, which some encoders leave as it was before
  // they merged vertices.
  return {*decoded->second, declared.is_normalized()};
}

}  // namespace lambent::gltf
