// Where tests find files, and where they may write.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "lambent/base/error.hpp"

namespace lambent::test {

/// The checkout; LAMBENT_SOURCE_DIR in the environment overrides the one built in.
std::filesystem::path source_dir();

/// Real scenes that are not part of the project: LAMBENT_DATA_DIR, or `../shared/data`.
std::filesystem::path data_dir();

#define LAMBENT_SKIP_WITHOUT_DATA()                          \
  if (!std::filesystem::exists(::lambent::test::data_dir())) \
  GTEST_SKIP() << "no test scenes in " << ::lambent::test::data_dir()

/// A new empty folder that is removed with this object.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }
  /// Creates a file, and any folders in its name, and returns its path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// Matches a callable that throws an InputError whose message has each of `parts`.
template <class... Parts>
auto throws_input_error(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)...));
}

}  // namespace lambent::test
