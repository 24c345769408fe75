#pragma once

#include <chrono>

namespace lambent {

/// Measures wall-clock time from its construction.
class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Adds its own lifetime to a total, in seconds.
class Timing {
 public:
  explicit Timing(double& total) : total_(total) {}
  ~Timing() { total_ += stopwatch_.seconds(); }
  Timing(const Timing&) = delete;
  Timing& operator=(const Timing&) = delete;

 private:
  double& total_;
  Stopwatch stopwatch_;
};

}  // namespace lambent
