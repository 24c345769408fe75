#include "lambent/scene/animation.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "lambent/base/scalar.hpp"

namespace lambent {
namespace {

using Value = std::span<const float>;

struct Key {
  Value slope_in, value, slope_out;
};

Key key_of(const Track& track, size_t key) {
  const size_t size = track.numbers.size() / track.times.size();
  const size_t width = size / track.values_per_key();
  const Value numbers = Value(track.numbers).subspan(key * size, size);
  if (track.interpolation != Interpolation::cubic_spline) return {.value = numbers};
  return {numbers.first(width), numbers.subspan(width, width), numbers.last(width)};
}

struct Term {
  Value value;
  double weight = 1;
};

std::vector<double> sum(std::initializer_list<Term> terms) {
  std::vector<double> result(terms.begin()->value.size());
  for (const auto& [value, weight] : terms) {
    for (size_t i = 0; i < result.size(); ++i) result[i] += weight * value[i];
  }
  return result;
}

std::vector<double> slerp(Value from, Value to, double t) {
  const double cosine = std::inner_product(from.begin(), from.end(), to.begin(), 0.0);
  // A quaternion and its negative are one rotation, and the nearer gives the shorter way round.
  const double sign = cosine < 0 ? -1 : 1;
  const double angle = std::acos(min(std::abs(cosine), 1.0));
  if (angle == 0) return sum({{from, 1 - t}, {to, sign * t}});
  return sum({{from, std::sin((1 - t) * angle) / std::sin(angle)},
              {to, sign * std::sin(t * angle) / std::sin(angle)}});
}

std::vector<double> hermite(const Key& from, const Key& to, double t, double duration) {
  const double ease = square(t) * (3 - 2 * t);
  return sum({{from.value, 1 - ease},
              {to.value, ease},
              {from.slope_out, duration * t * square(1 - t)},
              {to.slope_in, duration * square(t) * (t - 1)}});
}

}  // namespace

std::vector<double> sample(const Track& track, double time) {
  const std::vector<float>& times = track.times;
  const size_t next = std::upper_bound(times.begin(), times.end(), time) - times.begin();
  const Key from = key_of(track, next == 0 ? 0 : next - 1);
  if (next == 0 || next == times.size() || track.interpolation == Interpolation::step) {
    return sum({{from.value}});
  }
  const Key to = key_of(track, next);
  const double duration = double{times[next]} - times[next - 1];
  const double t = (time - times[next - 1]) / duration;
  if (track.interpolation == Interpolation::cubic_spline) return hermite(from, to, t, duration);
  if (track.is_rotation) return slerp(from.value, to.value, t);
  return sum({{from.value, 1 - t}, {to.value, t}});
}

}  // namespace lambent
