// The lists of fields, and the properties that follow from them.
#include <gmock/gmock.h>

#include "lambent/scene/edits.hpp"

namespace lambent::test {
namespace {

struct AnyMember {
  template <class T>
  operator T&() const&&;
};

/// The most initializers that an aggregate takes.
template <class T, class... Members>
constexpr size_t count_members() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return count_members<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

/// `others` is the number of members that are not fields, such as a name.
template <class T>
void expect_all_members_listed(size_t others = 0) {
  size_t listed = 0;
  for_each_field<T>([&]<class Field>(auto /*name*/, auto /*help*/, Field T::* /*member*/,
                                     const FieldInfo& /*info*/) {
    ++listed;
    if constexpr (HasFields<Field>) expect_all_members_listed<Field>();
  });
  EXPECT_EQ(listed + others, count_members<T>()) << typeid(T).name();
}

// A member that is not listed is not in the fingerprint, so a checkpoint would miss its change.
TEST(Fields, EveryMemberIsListed) {
  for (const MaterialType& type : material_types()) {
    std::visit([]<class T>(const T& /*surface*/) { expect_all_members_listed<T>(); },
               type.defaults.surface);
  }
  expect_all_members_listed<Material>(2);
  expect_all_members_listed<Camera>(2);  // The fingerprint adds its motion by itself.
  expect_all_members_listed<Environment>(1);
  expect_all_members_listed<Gradient>();
  expect_all_members_listed<Sky>();
}

TEST(Fields, EverySurfaceHasAType) {
  std::set<size_t> surfaces;
  for (const MaterialType& type : material_types()) surfaces.insert(type.defaults.surface.index());
  EXPECT_EQ(surfaces.size(), std::variant_size_v<Surface>);
}

std::string panel_of(Material material) {
  std::string text;
  std::string_view group;
  for (const Property& property : properties_of(material)) {
    if (std::exchange(group, property.group) != property.group) text.append(group).append(": ");
    text.append(property.name).append(" ");
  }
  return text;
}

TEST(Fields, PropertiesAreInTheirGroups) {
  EXPECT_EQ(panel_of({.surface = Volume{}}), "type absorption scattering scattering_anisotropy ");
  EXPECT_EQ(panel_of({.surface = Dielectric{}}),
            "type color emission roughness ior thin_walled dispersion "
            "Interior: absorption scattering scattering_anisotropy "
            "Visibility: double_sided alpha_mode opacity alpha_cutoff ");
  EXPECT_EQ(panel_of({.surface = MetallicRoughness{}}),
            "type color emission metallic roughness "
            "Specular and glass: ior specular specular_color transmission thin_walled dispersion "
            "Layers: clearcoat clearcoat_roughness sheen sheen_roughness anisotropy "
            "anisotropy_rotation iridescence iridescence_ior iridescence_thickness "
            "diffuse_transmission diffuse_transmission_color "
            "Interior: absorption scattering scattering_anisotropy "
            "Visibility: double_sided alpha_mode opacity alpha_cutoff ");
}

template <class Part>
void expect_each_property_compared(const Part& original) {
  Part part = original;
  for (const Property& property : properties_of(part)) {
    if (property.name == "type") continue;
    const PropertyValue old = property.get();
    const std::array<PropertyValue, 4> other{old != PropertyValue(true), 0.25, Vec3d::all(0.25),
                                             std::string("mask")};
    property.set(other[old.index()]);
    EXPECT_FALSE(part == original) << property.name;
    property.set(old);
    EXPECT_TRUE(part == original) << property.name;
  }
}

TEST(Fields, EqualityTellsEveryEdit) {
  for (const MaterialType& type : material_types()) expect_each_property_compared(type.defaults);
  expect_each_property_compared(PointLight{.spot = Spot{}});
  expect_each_property_compared(DistantLight{});
}

}  // namespace
}  // namespace lambent::test
