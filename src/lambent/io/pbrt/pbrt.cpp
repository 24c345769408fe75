#include "lambent/io/pbrt/pbrt.hpp"

#include "lambent/io/pbrt/converter.hpp"

namespace lambent {
namespace pbrt {

Converter::Converter(const Description& description, Source& source)
    : description_(description),
      source_(source),
      assembler_(start_scene(description, source)),
      exposure_(exposure_of(description, source)) {}

Scene Converter::convert() && {
  source_.reading(description_.camera,
                  [&] { assembler_.fill_world(medium(description_.camera_medium)); });
  for (const Placed& light : description_.lights) source_.reading(light, [&] { add_light(light); });
  for (const ShapeStatement& statement : description_.shapes) {
    source_.reading(statement, [&] {
      if (const std::optional<Shape> made = shape(statement)) assembler_.add(*made);
    });
  }

  std::map<std::string, std::vector<Shape>> objects;
  const auto make_object = [&](const std::string& name) {
    std::vector<Shape> shapes;
    for (const ShapeStatement& statement : named(description_.objects, "object", name)) {
      if (std::optional<Shape> made =
              source_.reading(statement, [&] { return shape(statement); })) {
        shapes.emplace_back(std::move(*made)).name = name;
      }
    }
    return shapes;
  };
  for (const Placed& instance : description_.instances) {
    source_.reading(instance, [&] {
      for (const Shape& part :
           remembered(objects, instance.type, [&] { return make_object(instance.type); })) {
        assembler_.add(part, instance.to_world);
      }
    });
  }
  return std::move(assembler_).finish();
}

}  // namespace pbrt

Scene load_pbrt(const std::filesystem::path& path, const LoadOptions& options) {
  conversion::Source source(path, options);
  return source.naming_place([&] {
    const pbrt::Description description = pbrt::describe_scene(source);
    return pbrt::Converter(description, source).convert();
  });
}

}  // namespace lambent
