// The half of Renderer that makes pictures of the film.
#include <algorithm>
#include <cstring>
#include <future>

#include "lambent/base/stopwatch.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/render/denoise/denoiser.hpp"
#include "lambent/render/renderer.hpp"

namespace lambent {
namespace {

using kernel::Encoding;
using kernel::Output;
using Source = Output::Source;

constexpr Output for_denoiser{Source::denoiser,
                              {.channels = sizeof(kernel::DenoiserPixel) / sizeof(float)}};

std::vector<Output> color_outputs(const Settings& settings, const PictureForms& forms) {
  std::vector<Output> outputs;
  if (forms.floats) {
    outputs.push_back(floats_of(Source::color, 3));
    if (settings.transparent) outputs.push_back(floats_of(Source::alpha, 1));
  }
  if (forms.codes) {
    outputs.push_back({Source::color, settings.display.encoding(settings.transparent)});
  }
  return outputs;
}

/// All that the picture is to hold in these forms.
std::vector<Output> outputs_for(const Picture& picture, const PictureForms& forms) {
  std::vector<Output> outputs = color_outputs(picture.settings, forms);
  for (const Aov aov : picture.settings.aov.members()) {
    // A scale that depends on all the values is chosen on the host, from the floats.
    const std::optional<Encoding> codes =
        forms.codes ? encoding_of(aov, picture.code_range(aov, forms.series)) : std::nullopt;
    if (codes) outputs.push_back({Source::aov, *codes, aov});
    if (forms.floats || !codes) outputs.push_back(floats_of(aov));
  }
  return outputs;
}

/// Makes room for an output in the picture, and returns that room.
std::span<std::byte> room_for(const Output& output, Picture& picture) {
  const Size size = picture.settings.size.value();
  const bool is_floats = output.encoding.kind == Encoding::Kind::floats;
  if (output.source == Source::aov && is_floats) {
    picture.layers.push_back(
        {output.aov, size, std::vector<float>(size.area() * output.encoding.channels)});
    return std::as_writable_bytes(std::span(picture.layers.back().values));
  }
  if (output.source == Source::aov) {
    return picture.coded_aovs.emplace_back(output.aov, size, output.encoding).bytes();
  }
  if (!is_floats) return std::as_writable_bytes((picture.display = Bitmap(size)).pixels());
  if (output.source == Source::alpha) {
    return std::as_writable_bytes((picture.alpha = Alpha(size)).pixels());
  }
  return std::as_writable_bytes((picture.color = Image(size)).pixels());
}

}  // namespace

PictureForms forms_for(std::span<const std::filesystem::path> files, const PictureSeries& series) {
  return {!std::ranges::all_of(files, takes_bitmap), std::ranges::any_of(files, takes_bitmap),
          series};
}

PixelRun Renderer::pixels_of(size_t view) const {
  if (view >= views_.size()) throw InputError("the renderer has no such view");
  const auto area = static_cast<uint32_t>(statistics_.size.area());
  return {static_cast<uint32_t>(view) * area, area};
}

Picture Renderer::empty_picture(size_t view) const {
  film();
  Picture picture{.camera = views_.at(view).camera, .settings = settings_};
  picture.settings.size = statistics_.size;
  picture.settings.seed = views_[view].seed;
  picture.settings.spp = max(statistics_.samples_per_pixel, 1U);
  picture.settings.time.reset();
  if (settings_.aov.has_ids()) picture.names = baked_.identities().names;
  if (settings_.aov.has(Aov::position)) picture.bounds = bounds_.value();
  return picture;
}

Picture Renderer::developed(size_t view, std::span<const Output> outputs) const {
  const Timing timing(times_.developing);
  Picture picture = empty_picture(view);
  picture.settings.denoise = false;
  for (const Output& output : outputs) {
    film().develop(output, pixels_of(view), room_for(output, picture));
  }
  return picture;
}

Image Renderer::image() const { return developed(0, {{floats_of(Source::color, 3)}}).color; }

Alpha Renderer::alpha() const { return developed(0, {{floats_of(Source::alpha, 1)}}).alpha; }

std::unique_ptr<Snapshot> Renderer::snapshot() const { return film().snapshot({}); }

Picture Renderer::noisy_picture(size_t view, const PictureForms& forms) const {
  return developed(view, outputs_for(empty_picture(view), forms));
}

Picture Renderer::picture(size_t view) const {
  Picture picture = noisy_picture(view);
  denoise(picture, {}, view);
  return picture;
}

std::array<Image, 2> Renderer::denoising_guides(size_t view) const {
  std::vector<kernel::DenoiserPixel> pixels(statistics_.size.area());
  film().develop(for_denoiser, pixels_of(view), std::as_writable_bytes(std::span(pixels)));
  std::array guides{Image(statistics_.size), Image(statistics_.size)};
  std::ranges::transform(pixels, guides[0].pixels().begin(), &kernel::DenoiserPixel::albedo);
  std::ranges::transform(pixels, guides[1].pixels().begin(), &kernel::DenoiserPixel::normal);
  return guides;
}

const Snapshot* Renderer::denoised(size_t view, const std::function<bool()>& go_on) const {
  const Timing timing(times_.denoising);
  Snapshot& pixels = denoiser_->pixels_for(statistics_.size);
  film().develop_into(for_denoiser, pixels_of(view), pixels, 0);
  const bool has_shadow = settings_.shadow_catcher && settings_.transparent;
  if (has_shadow && !denoiser_->denoise_shadow(go_on)) return nullptr;
  return denoiser_->denoise_color(go_on) ? &pixels : nullptr;
}

bool Renderer::denoise(Picture& picture, const std::function<bool()>& go_on, size_t view) const {
  if (!settings_.denoise) return true;
  const Snapshot* pixels = denoised(view, go_on);
  if (pixels == nullptr) return false;
  const Timing timing(times_.developing);
  const PictureForms forms{!picture.color.pixels().empty(), !picture.display.pixels().empty()};
  for (const Output& output : color_outputs(settings_, forms)) {
    device_->develop_denoised(*pixels, output, room_for(output, picture));
  }
  picture.settings.denoise = true;
  return true;
}

// Each output of all the views is one launch and one copy. Another thread then cuts the pictures
// out of those, while this one goes on to the next views.
std::future<void> Renderer::hand_out_pictures(const PictureForms& forms, size_t first_index,
                                              const PictureSink& take) {
  const Timing timing(times_.developing);
  std::vector<Picture> pictures;
  for (size_t view = 0; view < views_.size(); ++view) pictures.push_back(empty_picture(view));
  std::vector<Output> outputs = outputs_for(pictures[0], forms);
  const uint32_t count = baked_.frame().pixel_count;
  downloads_.resize(outputs.size());
  for (size_t i = 0; i < outputs.size(); ++i) {
    downloads_[i].resize(size_t{count} * outputs[i].encoding.bytes_per_pixel());
    film().develop(outputs[i], {0, count}, downloads_[i]);
  }
  return std::async(std::launch::async, [this, &take, first_index, outputs = std::move(outputs),
                                         pictures = std::move(pictures)]() mutable {
    for (size_t view = 0; view < pictures.size(); ++view) {
      for (size_t i = 0; i < outputs.size(); ++i) {
        const std::span<std::byte> room = room_for(outputs[i], pictures[view]);
        std::memcpy(room.data(), &downloads_[i][view * room.size()], room.size());
      }
      take(first_index + view, std::move(pictures[view]));
    }
  });
}

bool Renderer::render_in_groups(std::span<const View> views, const Progress& progress,
                                const GroupSink& take) {
  bool go_on = true;
  std::span<const View> group;
  for (size_t first = 0; go_on && first < views.size(); first += group.size()) {
    group = first_launch_of(views.subspan(first));
    const auto report = [&](double share) {
      const double done = static_cast<double>(first) + share * static_cast<double>(group.size());
      return go_on = go_on && (!progress || progress(done / static_cast<double>(views.size())));
    };
    set_views(group);
    if (render(report)) take(first, [&] { return report(1); });
  }
  return go_on;
}

bool Renderer::render_views(std::span<const View> views, const PictureSink& take,
                            const PictureForms& forms, const Progress& progress) {
  std::future<void> handing_out;
  const bool is_done = render_in_groups(views, progress, [&](size_t first, const auto& go_on) {
    if (handing_out.valid()) handing_out.get();
    if (views_.size() > 1 && !settings_.denoise) {
      handing_out = hand_out_pictures(forms, first, take);
      return;
    }
    for (size_t view = 0; view < views_.size(); ++view) {
      Picture picture = noisy_picture(view, forms);
      if (!denoise(picture, go_on, view)) return;
      take(first + view, std::move(picture));
    }
  });
  if (handing_out.valid()) handing_out.get();
  return is_done;
}

}  // namespace lambent
