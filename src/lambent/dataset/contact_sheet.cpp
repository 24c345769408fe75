#include "lambent/dataset/contact_sheet.hpp"

#include <fmt/core.h>
#include <stb_easy_font.h>
#include <tbb/parallel_for.h>

#include <algorithm>

#include "lambent/base/names.hpp"
#include "lambent/dataset/finished_model.hpp"
#include "lambent/io/image/exr.hpp"
#include "lambent/io/image/image_file.hpp"
#include "lambent/io/image/pfm.hpp"
#include "lambent/io/json/json_value.hpp"

namespace lambent::dataset {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t most_sheet_pixels = 100'000'000;
constexpr Rgba8 sheet_color{32, 32, 32, 255};
constexpr Rgba8 failure_ground{72, 28, 28, 255};
constexpr Rgba8 name_color{235, 235, 235, 255};
constexpr Rgba8 warning_color{255, 190, 60, 255};
constexpr Rgba8 failure_color{255, 120, 110, 255};
/// Middle greys, against which both black and white models show.
constexpr std::array<float, 2> checker_greys{0.18f, 0.26f};
constexpr uint32_t checker_side = 8;
constexpr uint32_t tile_gap = 2;
constexpr uint32_t card_gap = 12;
/// Of stb_easy_font, in its own pixels.
constexpr uint32_t font_line_height = 12;

/// Clipped to the bitmap.
void fill_box(Bitmap& bitmap, uint32_t left, uint32_t top, Size size, Rgba8 color) {
  for (uint32_t y = top; y < min(top + size.height, bitmap.height()); ++y) {
    for (uint32_t x = left; x < min(left + size.width, bitmap.width()); ++x)
      bitmap.at(x, y) = color;
  }
}

void paste(Bitmap& target, uint32_t left, uint32_t top, const Bitmap& source) {
  for (uint32_t y = 0; y < source.height(); ++y) {
    std::copy_n(&source.at(0, y), source.width(), &target.at(left, top + y));
  }
}

/// The font has only the printable letters of ASCII. Any other becomes one question mark.
std::string printable(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const bool continues_letter = (static_cast<unsigned char>(letter) & 0xc0) == 0x80;
    if (!continues_letter) result += letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return result;
}

/// How many of the first letters fit into `width` of the font's pixels.
size_t letters_that_fit(std::string_view text, uint32_t width) {
  size_t count = 0;
  for (uint32_t used = 0; count < text.size(); ++count) {
    used += stb_easy_font_width(std::string(1, text[count]).data());
    if (used > width) break;
  }
  return count;
}

/// The end of a path tells most about it.
std::string end_that_fits(const std::string& text, uint32_t width) {
  if (letters_that_fit(text, width) == text.size()) return text;
  const std::string dots = "...";
  const size_t count = letters_that_fit(dots + std::string(text.rbegin(), text.rend()), width);
  return dots + text.substr(text.size() - (max(count, dots.size()) - dots.size()));
}

void draw_text(Bitmap& bitmap, uint32_t left, uint32_t top, std::string text, uint32_t scale,
               Rgba8 color) {
  struct Corner {
    float x, y, z;
    uint32_t color;
  };
  constexpr size_t most_strokes_of_letter = 16;
  std::vector<std::array<Corner, 4>> strokes(text.size() * most_strokes_of_letter);
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(std::span(strokes).size_bytes())));
  const auto pixels = [&](float length) { return static_cast<uint32_t>(length) * scale; };
  for (const auto& [low, second, high, fourth] : strokes) {
    fill_box(bitmap, left + pixels(low.x), top + pixels(low.y),
             {pixels(high.x - low.x), pixels(high.y - low.y)}, color);
  }
}

/// Pictures in linear light are tone mapped.
Bitmap decode_for_display(std::string_view bytes) {
  if (!is_exr(bytes) && !is_pfm(bytes)) return decode_bitmap(bytes);
  const Image image = interpret(decode_image(bytes));
  Alpha alpha = is_exr(bytes) ? decode_exr_alpha(bytes) : Alpha{};
  if (alpha.size() != image.size()) alpha = {};
  return to_display(image, alpha, {.tone_map = ToneMap::neutral});
}

/// The picture over a checkerboard, with its longer side scaled to `side` by a box filter.
Bitmap tile_of(const Bitmap& picture, uint32_t side) {
  const uint64_t longest = max(picture.width(), picture.height());
  const auto scaled = [&](uint64_t length) {
    return static_cast<uint32_t>(max<uint64_t>(length * side / longest, 1));
  };
  const auto covered = [](uint64_t index, uint64_t count, uint64_t length) {
    const auto first = static_cast<uint32_t>(index * length / count);
    return std::pair(first, max(first + 1, static_cast<uint32_t>((index + 1) * length / count)));
  };
  const Image colors = decode_srgb(picture);
  Image tile({scaled(picture.width()), scaled(picture.height())});
  for (uint32_t row = 0; row < tile.height(); ++row) {
    const auto [top, bottom] = covered(row, tile.height(), picture.height());
    for (uint32_t column = 0; column < tile.width(); ++column) {
      const auto [left, right] = covered(column, tile.width(), picture.width());
      const Rgb ground = Rgb::all(checker_greys[(row / checker_side + column / checker_side) % 2]);
      Rgb sum{};
      for (uint32_t y = top; y < bottom; ++y) {
        for (uint32_t x = left; x < right; ++x) {
          const float alpha = static_cast<float>(picture.at(x, y).a) / 255;
          sum += colors.at(x, y) * alpha + ground * (1 - alpha);
        }
      }
      tile.at(column, row) = sum / static_cast<float>((bottom - top) * (right - left));
    }
  }
  return to_display(tile, {.tone_map = ToneMap::srgb});
}

std::string read_picture_file(const FinishedModel& model, const std::string& name) {
  // NeRF's own data sets leave the extension out.
  for (const char* extension : {"", ".png", ".jpg", ".webp", ".exr"}) {
    if (std::optional<std::string> bytes = model.read(name + extension)) return std::move(*bytes);
  }
  throw InputError("it is missing");
}

/// What the sheet shows of one model.
struct Card {
  std::string name;
  std::vector<Bitmap> tiles{};
  std::string remark{};  ///< A warning, or with no tiles the cause of that.
};

std::vector<Bitmap> tiles_of(const FinishedModel& model, const SheetOptions& options) {
  const std::optional<std::string> text = model.read(transforms_name);
  if (!text) throw InputError(fmt::format("{} is missing", transforms_name));
  const JsonValue frames = JsonValue::parse(*text).at("frames");
  if (frames.size() == 0) frames.fail("there are none");
  const auto count = min<size_t>(options.views, frames.size());
  std::vector<Bitmap> tiles;
  for (size_t i = 0; i < count; ++i) {
    const std::string name = frames[i * frames.size() / count].at("file_path").string();
    try {
      tiles.push_back(tile_of(decode_for_display(read_picture_file(model, name)), options.tile));
    } catch (const InputError& error) {
      throw InputError(fmt::format("cannot show {}: {}", in_quotes(name), error.what()));
    }
  }
  return tiles;
}

Card card_of(const fs::path& batch, const fs::path& root, const ManifestLine& line,
             const SheetOptions& options) {
  const fs::path key = fs::path(line.model).lexically_relative(root);
  Card card{key.empty() ? line.model : key.native()};
  const Json fields = Json::parse(line.text);
  try {
    if (line.is_ok) card.tiles = tiles_of(FinishedModel(batch, line), options);
    const Json remark = fields.value(line.is_ok ? "warnings" : "error", Json());
    const Json first = remark.is_array() && !remark.empty() ? remark[0] : remark;
    if (first.is_string()) card.remark = first;
  } catch (const InputError& error) {
    card.remark = error.what();
  }
  if (const std::string own = line.model + ": "; card.remark.starts_with(own)) {
    card.remark.erase(0, own.size());
  }
  return card;
}

/// A card has a name, a row of tiles, and a line for a remark.
class SheetLayout {
 public:
  SheetLayout(size_t cards, uint32_t views, uint32_t tile)
      : tile_(tile),
        width_(views * (tile + tile_gap) - tile_gap),
        name_scale_(width_ >= 400 ? 2 : 1),
        height_(font_line_height * (name_scale_ + 1) + tile + tile_gap) {
    // As near as can be to the shape of a screen.
    const double columns = std::sqrt(1.6 * static_cast<double>(cards) * height_ / width_);
    columns_ = std::clamp<uint32_t>(std::lround(columns), 1, cards);
    rows_ = (cards + columns_ - 1) / columns_;
  }

  Size size() const {
    return {columns_ * (width_ + card_gap) + card_gap, rows_ * (height_ + card_gap) + card_gap};
  }

  void draw(Bitmap& sheet, uint32_t index, const Card& card) const {
    paste(sheet, card_gap + index % columns_ * (width_ + card_gap),
          card_gap + index / columns_ * (height_ + card_gap), picture_of(card));
  }

 private:
  Bitmap picture_of(const Card& card) const {
    Bitmap picture({width_, height_}, sheet_color);
    const bool has_failed = card.tiles.empty();
    const Rgba8 color = has_failed            ? failure_color
                        : card.remark.empty() ? name_color
                                              : warning_color;
    draw_text(picture, 0, 0, end_that_fits(printable(card.name), width_ / name_scale_), name_scale_,
              color);
    const uint32_t top = font_line_height * name_scale_;
    for (uint32_t i = 0; i < card.tiles.size(); ++i) {
      const Bitmap& tile = card.tiles[i];
      paste(picture, i * (tile_ + tile_gap) + (tile_ - tile.width()) / 2,
            top + (tile_ - tile.height()) / 2, tile);
    }
    if (has_failed) {
      constexpr uint32_t margin = 4;
      fill_box(picture, 0, top, {width_, tile_}, failure_ground);
      draw_lines(picture, margin, top + margin, "failed: " + card.remark, name_scale_, color);
    } else {
      draw_lines(picture, 0, top + tile_ + tile_gap, card.remark, 1, color);
    }
    return picture;
  }

  /// Wrapped, down to the bottom of the card.
  void draw_lines(Bitmap& picture, uint32_t margin, uint32_t top, std::string_view words,
                  uint32_t scale, Rgba8 color) const {
    const uint32_t step = font_line_height * scale;
    for (std::string text = printable(words); !text.empty() && top + step <= height_; top += step) {
      size_t count = letters_that_fit(text, (width_ - 2 * margin) / scale);
      if (const size_t space = text.rfind(' ', count); count < text.size() && space < count) {
        count = space + 1;
      }
      draw_text(picture, margin, top, text.substr(0, count), scale, color);
      text.erase(0, count);
    }
  }

  uint32_t tile_, width_, name_scale_, height_;
  uint32_t columns_, rows_;
};

}  // namespace

ContactSheet make_contact_sheet(const fs::path& batch, const SheetOptions& options,
                                const WarningSink& warn) {
  const std::optional<BatchFile> file = BatchFile::read(batch);
  if (!file) throw InputError(batch.string() + " is not a batch's folder: it has no batch.json");
  const ManifestSample sample = Manifest(batch).sample(options.models);
  const std::vector<ManifestLine>& lines = sample.lines;
  if (lines.empty()) throw InputError(batch.string() + " has no finished models yet");
  if (SheetLayout(lines.size(), options.views, options.tile).size().area() > most_sheet_pixels) {
    throw InputError(
        fmt::format("the sheet would have over {} pixels; lower --models, --views or --tile",
                    most_sheet_pixels));
  }

  std::vector<Card> cards(lines.size());
  tbb::parallel_for(size_t{0}, cards.size(), [&](size_t i) {
    cards[i] = card_of(batch, file->names.root, lines[i], options);
  });
  size_t views = 0;
  for (const Card& card : cards) views = max(views, card.tiles.size());
  const SheetLayout layout(cards.size(), views > 0 ? views : options.views, options.tile);
  Bitmap picture(layout.size(), sheet_color);
  for (uint32_t i = 0; i < cards.size(); ++i) {
    if (lines[i].is_ok && cards[i].tiles.empty()) warn(lines[i].model + ": " + cards[i].remark);
    layout.draw(picture, i, cards[i]);
  }
  return {std::move(picture), cards.size(), sample.total};
}

}  // namespace lambent::dataset
