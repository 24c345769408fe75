#pragma once

#include "cli/cluster.hpp"
#include "lambent/base/stopwatch.hpp"

namespace lambent::cli {

/// Drawn on standard error if that is a terminal, and wiped when it goes. A cluster's has no
/// terminal, and writes a line for each tenth of the work, but not more than one a second.
class ProgressBar {
 public:
  explicit ProgressBar(const Cluster& cluster);
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(double share_done);

 private:
  bool on_terminal_;
  bool writes_lines_;
  int tenths_told_ = 0;
  Stopwatch stopwatch_;
  double next_drawing_ = 0;
};

}  // namespace lambent::cli
