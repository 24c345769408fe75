// When the next message may go to a browser, so that none has to queue on the way.
#pragma once

#include <deque>

#include "lambent/base/portable.hpp"

namespace lambent::viewer {

/// The browser acknowledges each message. From that it learns the link's round trip and its rate,
/// and it sends a little below the rate. So several messages may be on their way, but none waits
/// behind another. Times are in seconds, from any start.
class Pacer {
 public:
  /// Before making the next message, which then is ready as the link is. Infinite if that depends
  /// on an acknowledgement.
  double seconds_to_wait(double now) const {
    if (unacknowledged_.empty()) return 0;
    const bool is_overdue = now > unacknowledged_.front().through + round_trip_ + 0.1;
    if (round_trip_ == infinity || is_overdue || unacknowledged_.size() >= 16) return infinity;
    return max(unacknowledged_.back().through - seconds_to_make_ - now, 0.0);
  }

  double bytes_per_second() const { return bytes_ / seconds_; }
  bool awaits_acknowledgement() const { return !unacknowledged_.empty(); }

  void sent(size_t bytes, double now, double seconds_to_make = 0) {
    const auto size = static_cast<double>(bytes);
    const double start = unacknowledged_.empty() ? now : max(now, unacknowledged_.back().through);
    unacknowledged_.push_back({size, now, start + size / (0.9 * bytes_per_second())});
    seconds_to_make_ = seconds_to_make;
  }

  /// Of the oldest message that has had none.
  void acknowledged(double now) {
    const Message message = unacknowledged_.front();
    unacknowledged_.pop_front();
    // Small messages say more about delays than about the rate.
    if (message.bytes > 4096) {
      bytes_ = 0.7 * bytes_ + message.bytes;
      seconds_ =
          0.7 * seconds_ + max(now - max(message.sent + round_trip_, last_acknowledged_), 1e-4);
    }
    round_trip_ = min(round_trip_, now - message.sent);
    last_acknowledged_ = now;
  }

 private:
  struct Message {
    double bytes;
    double sent;
    double through;  ///< When its last byte should have entered the link.
  };

  std::deque<Message> unacknowledged_;
  double round_trip_ = infinity;  ///< The shortest so far. The first message should be small.
  double last_acknowledged_ = 0;
  double seconds_to_make_ = 0;           ///< Of the last message.
  double bytes_ = 1e4, seconds_ = 0.01;  ///< Sums over recent messages.
};

}  // namespace lambent::viewer
