#include "lambent/io/mitsuba/mitsuba.hpp"

#include "lambent/io/mitsuba/converter.hpp"

namespace lambent {

Scene mitsuba::Converter::convert() && {
  if (const Plugin* sensor = scene_.child_of_kind("sensor")) {
    source_.reading(*sensor,
                    [&] { assembler_.fill_world(medium(sensor->child_of_kind("medium"))); });
  }
  for (const Plugin* emitter : scene_.children_of_kind("emitter"))
    source_.reading(*emitter, [&] { add_emitter(*emitter); });
  for (const Plugin* each : scene_.children_of_kind("shape"))
    source_.reading(*each, [&] { add_shape(*each); });
  return std::move(assembler_).finish();
}

Scene load_mitsuba(const std::filesystem::path& path, const LoadOptions& options) {
  conversion::Source source(path, options);
  return source.naming_place([&] {
    const std::deque<mitsuba::Plugin> plugins = mitsuba::read_plugins(source);
    return mitsuba::Converter(plugins.front(), source).convert();
  });
}

}  // namespace lambent
