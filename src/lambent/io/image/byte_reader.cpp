#include "lambent/io/image/byte_reader.hpp"

namespace lambent {

std::string_view ByteReader::line() {
  std::string_view text = take(rest_.find('\n'));
  take(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

std::string_view ByteReader::word() {
  constexpr std::string_view white_space = " \t\n\v\f\r";
  take(rest_.find_first_not_of(white_space));
  while (rest_.starts_with('#')) {
    line();
    take(rest_.find_first_not_of(white_space));
  }
  return take(rest_.find_first_of(white_space));
}

}  // namespace lambent
