// Verdicts as assertions.
#pragma once

#include <gtest/gtest.h>

#include "render/reference.hpp"

namespace lambent::test {

/// In the working directory, named after the running test.
inline std::filesystem::path failure_folder() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  return std::filesystem::absolute("image-failures") / test.test_suite_name() / test.name();
}

/// A failure that leaves the two pictures and their heat map in `file`.
inline testing::AssertionResult pictured_failure(const std::string& reason, const Image& picture,
                                                 const Image& reference,
                                                 const std::filesystem::path& file) {
  write_side_by_side(file, picture, reference);
  return testing::AssertionFailure()
         << reason << "; picture, reference and heat map are in " << file.string();
}

inline testing::AssertionResult matches(const Runs& runs, const Reference& reference,
                                        const std::string& name,
                                        const std::filesystem::path& folder = failure_folder()) {
  const Verdict verdict = judge(runs, reference);
  std::cout << name << ": " << verdict.description << '\n';
  if (verdict.passes()) return testing::AssertionSuccess();
  return pictured_failure(verdict.description, runs.mean(), reference.mean,
                          folder / (name + ".png"));
}

}  // namespace lambent::test
