// The file that holds an unfinished picture. docs/long-renders.md gives its layout.
#pragma once

#include <fstream>
#include <functional>

#include "lambent/base/digest.hpp"
#include "lambent/io/output_file.hpp"
#include "lambent/kernel/position.hpp"
#include "lambent/kernel/spread.hpp"
#include "lambent/scene/fingerprint.hpp"

namespace lambent {

struct CheckpointHeader {
  Size size;
  kernel::Position position;
  kernel::Tally tally;
  double render_seconds = 0;
  std::string made_by;  ///< The version and the kind of device.
  Fingerprint scene;
  bool has_spreads = false;
};

/// Each is called for consecutive pieces of a film, with the index of the piece's first pixel.
using FilmSource = std::function<void(uint32_t first, std::span<kernel::FilmPixel>)>;
using FilmSink = std::function<void(uint32_t first, std::span<const kernel::FilmPixel>)>;
using SpreadSource = std::function<void(uint32_t first, std::span<kernel::Spread>)>;
using SpreadSink = std::function<void(uint32_t first, std::span<const kernel::Spread>)>;

/// An earlier file is replaced only by a whole new one. Throws SystemError.
void write_checkpoint(const std::filesystem::path& path, const CheckpointHeader& header,
                      const FilmSource& film, const SpreadSource& spreads = {});

class CheckpointReader {
 public:
  /// Checks the whole file. Throws InputError if it is no checkpoint, a damaged one, or of a later
  /// version.
  explicit CheckpointReader(std::filesystem::path path);

  const CheckpointHeader& header() const { return header_; }
  void read_film(const FilmSink& take, const SpreadSink& take_spreads = {});

 private:
  [[noreturn]] void refuse(std::string_view problem) const;
  void read(std::span<std::byte> bytes);
  void check_contents(Digest& digest);

  std::filesystem::path path_;
  std::ifstream stream_;
  CheckpointHeader header_;
  std::streampos film_start_;
};

}  // namespace lambent
