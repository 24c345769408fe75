// What a hostile file may cost, and the pieces that such files are made of.
#pragma once

#include <fmt/format.h>
#include <sys/resource.h>

#include <ctime>

#include "support/files.hpp"

namespace lambent::test {

#if defined(__OPTIMIZE__) && defined(NDEBUG) && !defined(__SANITIZE_ADDRESS__)
inline constexpr double most_seconds = 2;
inline constexpr double most_bytes = 1e9;
#else
inline constexpr double most_seconds = 120;
inline constexpr double most_bytes = 2e9;
#endif

/// It counts processor time, which does not depend on what else the machine is doing.
template <class Work>
void expect_cheap(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  EXPECT_LT(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, most_seconds);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  EXPECT_LT(1024 * static_cast<double>(usage.ru_maxrss), most_bytes);
}

template <class Work, class... Parts>
void expect_cheap_refusal(const Work& work, const Parts&... parts) {
  expect_cheap([&] { EXPECT_THAT(work, throws_input_error(parts...)); });
}

inline std::string repeated(std::string_view text, size_t count, std::string_view separator = ",") {
  std::string result;
  for (size_t i = 0; i < count; ++i) result.append(i == 0 ? "" : separator).append(text);
  return result;
}

/// `count` copies of `pattern`, each with its number in place of "@".
inline std::string numbered(std::string_view pattern, size_t count,
                            std::string_view separator = ",") {
  std::string result;
  for (size_t i = 0; i < count; ++i) {
    if (i > 0) result += separator;
    for (const char letter : pattern) {
      letter == '@' ? result += std::to_string(i) : result += letter;
    }
  }
  return result;
}

/// The header of a lossless WebP of 16383x16383, with no pixels.
inline const std::string huge_webp{"RIFF\x16\0\0\0WEBPVP8L\x0a\0\0\0\x2f\xfe\xbf\xff\x0f\0\0\0\0\0",
                                   30};

}  // namespace lambent::test
