#pragma once

#include "lambent/base/stopwatch.hpp"

namespace lambent::cli {

/// Drawn on standard error if that is a terminal, and wiped when it goes.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(double share_done);

 private:
  bool on_terminal_;
  Stopwatch stopwatch_;
  double next_drawing_ = 0;
};

}  // namespace lambent::cli
