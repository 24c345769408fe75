// A primitive's indices and attributes, whether or not Draco has compressed them.
#pragma once

#include "lambent/io/gltf/accessors.hpp"
#include "lambent/io/gltf/draco.hpp"

namespace lambent::gltf {

/// The accessors that it returns last as long as it does.
class PrimitiveArrays {
 public:
  PrimitiveArrays(JsonValue primitive, Accessors& accessors);

  const JsonValue& json() const { return primitive_; }
  bool is_compressed() const { return draco_.has_value(); }

  std::optional<Accessor> indices() const;
  /// The attribute must exist. Its number of components is for the caller to check.
  Accessor attribute(std::string_view name) const;

 private:
  JsonValue primitive_;
  Accessors& accessors_;
  std::optional<DracoMesh> draco_;
};

}  // namespace lambent::gltf
