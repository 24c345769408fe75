#pragma once

#include <map>
#include <vector>

#include "lambent/device/device.hpp"

namespace lambent {

/// Which member of a team has each pixel's sums. What the others have there is out of date.
class Holders {
 public:
  struct Holding {
    PixelRun run;
    size_t member;
  };

  void give(PixelRun run, size_t member) {
    if (run.count == 0) return;
    const size_t after = std::prev(from_.upper_bound(run.end()))->second;
    from_.erase(from_.lower_bound(run.first), from_.upper_bound(run.end()));
    if (run.first == 0 || std::prev(from_.lower_bound(run.first))->second != member) {
      from_[run.first] = member;
    }
    if (after != member) from_[run.end()] = after;
  }

  /// In order.
  std::vector<Holding> of(PixelRun run) const {
    std::vector<Holding> holdings;
    auto next = from_.upper_bound(run.first);
    for (uint32_t first = run.first; first < run.end();) {
      const bool is_last = next == from_.end() || next->first >= run.end();
      const uint32_t end = is_last ? run.end() : next->first;
      holdings.push_back({{first, end - first}, std::prev(next)->second});
      first = end;
      if (!is_last) ++next;
    }
    return holdings;
  }

 private:
  std::map<uint32_t, size_t> from_{{0, 0}};  ///< The member from each of these pixels to the next.
};

}  // namespace lambent
