// The part of Renderer that develops views into arrays.
#include "lambent/render/view_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lambent/base/stopwatch.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent {
namespace {

using kernel::Output;

bool has_floats(const Output& output) {
  return output.encoding.kind == kernel::Encoding::Kind::floats;
}

std::string_view array_name(const Output& output) {
  if (output.source == Output::Source::aov) return name_of(output.aov);
  if (output.source == Output::Source::alpha) return "alpha";
  return has_floats(output) ? "color" : "srgb";
}

/// One for each array.
std::vector<Output> array_outputs(const Settings& settings, const ArrayForms& forms) {
  std::vector<Output> outputs;
  if (forms.floats) outputs.push_back(floats_of(Output::Source::color, 3));
  if (forms.floats && settings.transparent) outputs.push_back(floats_of(Output::Source::alpha, 1));
  if (forms.srgb) {
    outputs.push_back({Output::Source::color, settings.display.encoding(settings.transparent)});
    outputs.back().encoding.channels = settings.transparent && !settings.display.background ? 4 : 3;
  }
  for (const Aov aov : settings.aov.members()) outputs.push_back(floats_of(aov));
  return outputs;
}

void check_fit(const ViewArrays& target, size_t first, size_t count, Size size,
               const Settings& settings) {
  if (first > target.view_count || count > target.view_count - first) {
    throw InputError(fmt::format("{} views from the place {} on do not fit arrays of {}", count,
                                 first, target.view_count));
  }
  if (size != target.size) {
    throw InputError(fmt::format("pictures of {}x{} do not fit arrays of {}x{}", size.width,
                                 size.height, target.size.width, target.size.height));
  }
  const auto fills = [](const Output& output, const ViewArray& array) {
    return array_name(output) == array.name && output.encoding.channels == array.channels;
  };
  if (!std::ranges::equal(array_outputs(settings, target.forms), target.arrays, fills)) {
    throw InputError("the arrays were made for other AOVs, or another transparent setting");
  }
}

}  // namespace

ViewArrays Renderer::make_arrays(size_t count, const ArrayForms& forms) const {
  film();
  const Size size = statistics_.size;
  if (count == 0 || count > UINT32_MAX / size.height) {
    throw InputError(fmt::format("arrays of this size hold from 1 to {} views, and not {}",
                                 UINT32_MAX / size.height, count));
  }
  const Size stacked{size.width, static_cast<uint32_t>(count) * size.height};
  const std::optional<int> gpu = forms.on_device ? device_->gpu() : std::nullopt;
  ViewArrays made{count, size, forms};
  for (const Output& output : array_outputs(settings_, forms)) {
    made.arrays.push_back({array_name(output), output.encoding.channels, has_floats(output),
                           make_snapshot(stacked, output.encoding.bytes_per_pixel(), gpu)});
  }
  return made;
}

bool Renderer::develop_views(ViewArrays& arrays, size_t first,
                             const std::function<bool()>& go_on) const {
  Film& source = film();
  check_fit(arrays, first, views_.size(), statistics_.size, settings_);
  arrays.nonfinite_samples += statistics_.nonfinite_samples;
  const std::vector<Output> outputs = array_outputs(settings_, arrays.forms);
  const auto first_byte = [&](const Output& output, size_t view) {
    return (first + view) * arrays.size.area() * output.encoding.bytes_per_pixel();
  };
  const auto is_denoised = [&](const Output& output) {
    return settings_.denoise && output.source != Output::Source::aov;
  };

  for (size_t i = 0; i < outputs.size(); ++i) {
    if (is_denoised(outputs[i])) continue;
    const Timing timing(times_.developing);
    source.develop_into(outputs[i], {0, baked_.frame().pixel_count}, *arrays.arrays[i].values,
                        first_byte(outputs[i], 0));
  }
  if (std::ranges::none_of(outputs, is_denoised)) return true;

  for (size_t view = 0; view < views_.size(); ++view) {
    const Snapshot* pixels = denoised(view, go_on);
    if (pixels == nullptr) return false;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!is_denoised(outputs[i])) continue;
      const Timing timing(times_.developing);
      device_->develop_denoised_into(*pixels, outputs[i], *arrays.arrays[i].values,
                                     first_byte(outputs[i], view));
    }
  }
  return true;
}

bool Renderer::render_views(std::span<const View> views, ViewArrays& arrays, size_t first,
                            const Progress& progress) {
  film();
  check_fit(arrays, first, views.size(), statistics_.size, settings_);
  return render_in_groups(views, progress, [&](size_t done, const auto& go_on) {
    develop_views(arrays, first + done, go_on);
  });
}

}  // namespace lambent
