#include "viewer/web/pacer.hpp"

#include <gtest/gtest.h>

namespace lambent::viewer {
namespace {

struct Outcome {
  double share_of_link_used, longest_queueing;
};

/// Makes messages of 80 kB, in 15 ms each, as soon as it may. The first ten seconds do not count.
Outcome simulate(double bytes_per_second, double delay) {
  Pacer pacer;
  std::deque<double> acknowledgements;
  double link_is_free = 0;
  int ready_at = 0;
  Outcome outcome{};
  for (int step = 0; step < 60'000; ++step) {
    const double now = step / 1000.0;
    for (; !acknowledgements.empty() && acknowledgements.front() <= now;
         acknowledgements.pop_front())
      pacer.acknowledged(now);
    if (step > ready_at && pacer.seconds_to_wait(now) == 0) ready_at = step + 15;
    if (step != ready_at) continue;
    const size_t bytes = step == 0 ? 10 : 80'000;
    const double seconds = static_cast<double>(bytes) / bytes_per_second;
    if (now > 10)
      outcome = {outcome.share_of_link_used + seconds / 50,
                 max(outcome.longest_queueing, link_is_free - now)};
    link_is_free = max(link_is_free, now) + seconds;
    acknowledgements.push_back(link_is_free + 2 * delay);
    pacer.sent(bytes, now, 0.015);
  }
  return outcome;
}

TEST(Pacer, FillsMostOfAnyLinkAndBuildsNoQueue) {
  for (const double megabits : {0.5, 5.0, 20.0}) {
    for (const double delay : {0.001, 0.05, 0.15}) {
      const auto [used, queueing] = simulate(megabits * 125'000, delay);
      EXPECT_GT(used, 0.8) << megabits << ", " << delay;
      EXPECT_LT(queueing, 0.01) << megabits << ", " << delay;
    }
  }
}

TEST(Pacer, StopsWhenNothingIsAcknowledged) {
  Pacer pacer;
  pacer.sent(10, 0);
  pacer.acknowledged(0.1);
  pacer.sent(10'000, 1);
  EXPECT_EQ(pacer.seconds_to_wait(1.1), 0);
  EXPECT_EQ(pacer.seconds_to_wait(2), infinity);
}

}  // namespace
}  // namespace lambent::viewer
