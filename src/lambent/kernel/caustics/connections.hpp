// The directions in which a shading point sees a delta light by way of glass and mirrors.
//
// Newton's method turns a chain until it meets the light. One search starts straight at the light,
// as in manifold NEE (Hanika et al. 2015), and finds the main image behind a slab, a lens or water
// with no noise. Another starts at random and accounts for all other images, as in specular
// manifold sampling (Zeltner et al. 2020).
#pragma once

#include "lambent/kernel/caustics/chain.hpp"

namespace lambent::kernel {

/// A chain that meets the light.
struct Connection {
  Vec3 direction{};
  Rgb irradiance{};  ///< Black if its last leg is blocked.
  Route route{};
  /// The Jacobian: how the chain's miss changes as its direction turns along the x and y of the
  /// frame around it.
  std::array<Vec2, 2> slopes{};

  LAMBENT_PORTABLE bool exists() const { return route.steps > 0; }
  LAMBENT_PORTABLE bool brings_light() const { return !is_black(irradiance); }
};

/// The directions around a connection whose chains should miss the light by little: an ellipse in
/// the plane that touches the unit sphere there.
class Neighbourhood {
 public:
  static constexpr float widest_miss = Chain::widest_miss / 2;

  /// It reaches no further than `radius`.
  LAMBENT_PORTABLE Neighbourhood(const Connection& connection, float radius)
      : frame_(Frame::around(connection.direction)) {
    const Vec2 x = connection.slopes[0] * (1 / widest_miss);
    const Vec2 y = connection.slopes[1] * (1 / widest_miss);
    const float floor = 1 / square(radius);
    // The Cholesky factor of the ellipse's matrix, which maps it to the unit disc.
    xx_ = std::sqrt(square(x.x) + square(x.y) + floor);
    xy_ = (x.x * y.x + x.y * y.y) / xx_;
    yy_ = std::sqrt(max(square(y.x) + square(y.y) - square(xy_), 0.0f) + floor);
  }

  LAMBENT_PORTABLE Vec3 sample(Vec2 u) const {
    const Vec2 disc = sample_disk(u);
    const float y = disc.y / yy_;
    return normalize(frame_.to_world({(disc.x - xy_ * y) / xx_, y, 1}));
  }

  LAMBENT_PORTABLE float pdf(Vec3 direction) const {
    const Vec3 v = frame_.to_local(direction);
    const bool is_inside =
        v.z > 0 && square(xx_ * v.x + xy_ * v.y) + square(yy_ * v.y) < square(v.z);
    return is_inside ? xx_ * yy_ / (pi * v.z * square(v.z)) : 0;
  }

 private:
  Frame frame_;
  float xx_, xy_, yy_;
};

template <RandomStreams Streams>
class ConnectionFinder {
 public:
  /// The chains start at `position`. The balls hold all that bends them.
  LAMBENT_PORTABLE ConnectionFinder(const ChainTracer<Streams>& chains, Vec3 position,
                                    ConstSpan<Ball> casters)
      : chains_(chains), position_(position), casters_(casters) {}

  LAMBENT_PORTABLE Connection straight(Vec3 towards_light) const {
    if (view_along(towards_light).pdf == 0) return {};
    return solve(towards_light, chains_.trace(towards_light, {Steering::Kind::straight}));
  }

  /// One of the connections besides `known`, whose irradiance estimates the sum of them all.
  ///
  /// A seed counts only if it lies in the neighbourhood of the connection that it leads to. Its
  /// density there is known, and most of a neighbourhood does lead there, so a trial or two are
  /// enough to estimate the reciprocal of that share.
  LAMBENT_PORTABLE Connection at_random(const Draw& draw, uint32_t key,
                                        const Connection& known) const {
    const Vec3 seed = aim_at_casters(draw);
    const Chain chain = chains_.trace(seed, {Steering::Kind::at_random, key});
    Connection found = solve_if_near(seed, chain);
    if (!found.brings_light() || are_the_same(found, known)) return {};
    const Neighbourhood around(found, view_along(found.direction).radius);
    const float seed_pdf = view_along(seed).pdf * chain.probability;
    if (!(around.pdf(seed) > 0 && seed_pdf > 0)) return {};

    uint32_t trials = 1;
    LAMBENT_KEEP_LOOP
    for (; trials < most_trials; ++trials) {
      const uint32_t bits = hash(~key, trials);
      const Vec3 other = around.sample({to_unit_float(bits), to_unit_float(hash(bits))});
      const Chain its_chain = chains_.trace(other, Steering::along(found.route));
      if (are_the_same(found, solve_if_near(other, its_chain))) break;
    }
    found.irradiance *= static_cast<float>(trials) * around.pdf(seed) / seed_pdf;
    return found;
  }

 private:
  static constexpr uint32_t most_iterations = 16;
  static constexpr uint32_t most_halvings = 4;
  static constexpr uint32_t most_trials = 256;

  struct CasterView {
    float pdf = 0;        ///< That of `aim_at_casters`.
    float radius = 0.5f;  ///< The angle that the smallest caster there takes up, or less.

    float rounding = 0;  ///< The angle that rounding errors take up at the casters there.

    /// For finite differences.
    LAMBENT_PORTABLE float step() const {
      return max(max(radius, 0.02f) * 1e-3f, min(256 * rounding, radius / 8));
    }
  };

  LAMBENT_PORTABLE Vec3 axis_to(const Ball& ball) const {
    return unit_or(ball.centre - position_, {0, 0, 1});
  }

  LAMBENT_PORTABLE Vec3 aim_at_casters(const Draw& draw) const {
    const Ball& ball = casters_[uint64_t{draw.words[2]} * casters_.size >> 32];
    return Frame::around(axis_to(ball))
        .to_world(sample_cap(draw.point(), ball.cap_height_from(position_)));
  }

  LAMBENT_APART CasterView view_along(Vec3 direction) const {
    CasterView view;
    LAMBENT_KEEP_LOOP
    for (uint32_t i = 0; i < casters_.size; ++i) {
      const float height = casters_[i].cap_height_from(position_);
      if (length_squared(direction - axis_to(casters_[i])) > 2 * height) continue;
      view.pdf += cap_pdf(height) / static_cast<float>(casters_.size);
      view.radius = min(view.radius, std::sqrt(2 * height));
      const float distance = max(length(casters_[i].centre - position_), casters_[i].radius);
      view.rounding = max(view.rounding, unit_roundoff * max_component(abs(position_)) / distance);
    }
    return view;
  }

  LAMBENT_PORTABLE bool are_the_same(const Connection& a, const Connection& b) const {
    return b.exists() && a.route == b.route &&
           length(a.direction - b.direction) < 2 * view_along(a.direction).step();
  }

  LAMBENT_PORTABLE Connection solve_if_near(Vec3 direction, const Chain& chain) const {
    if (length(chain.miss) > Chain::widest_miss) return {};
    return solve(direction, chain);
  }

  /// By a finite difference, to whichever side the route still holds. Zero if it holds on neither.
  LAMBENT_PORTABLE Vec2 slope_of(const Chain& chain, Vec3 direction, Vec3 axis, float step) const {
    LAMBENT_KEEP_LOOP
    for (int side = 0; side < 2; ++side, step = -step) {
      const Chain near =
          chains_.trace(normalize(direction + axis * step), Steering::along(chain.route));
      if (!near.is_bent()) continue;
      const Vec3 change = Frame::around(chain.direction).to_local(near.miss - chain.miss);
      return {change.x / step, change.y / step};
    }
    return {};
  }

  /// Newton's method, from a chain that starts in that direction.
  LAMBENT_APART Connection solve(Vec3 direction, Chain chain) const {
    LAMBENT_KEEP_LOOP
    for (uint32_t iteration = 0; iteration < most_iterations && chain.is_bent(); ++iteration) {
      const CasterView view = view_along(direction);
      const Frame frame = Frame::around(direction);
      const Vec2 x = slope_of(chain, direction, frame.x, view.step());
      const Vec2 y = slope_of(chain, direction, frame.y, view.step());
      const float determinant = x.x * y.y - x.y * y.x;
      if (!(std::abs(determinant) > 1e-9f)) break;
      const Vec3 miss = Frame::around(chain.direction).to_local(chain.miss);
      Vec3 turn = frame.to_world({miss.y * y.x - miss.x * y.y, miss.x * x.y - miss.y * x.x, 0}) /
                  determinant;
      if (length(turn) < view.step()) {
        // After this last turn the chain is exact enough to tell what hides the light. That looks
        // smaller by as much as the chain spreads its rays.
        direction = normalize(direction + turn);
        const Chain last = chains_.trace(direction, Steering::along(chain.route));
        return {direction, last.irradiance / std::abs(determinant), last.route, {x, y}};
      }

      turn = turn * min(view.radius / length(turn), 1.0f);
      const Chain before = chain;
      chain = {};
      LAMBENT_KEEP_LOOP
      for (uint32_t i = 0; i < most_halvings && !chain.is_bent(); ++i, turn = turn * 0.5f) {
        const Vec3 tried = normalize(direction + turn);
        const Chain next = chains_.trace(tried, Steering::along(before.route));
        if (!next.is_bent() || !(length(next.miss) < length(before.miss))) continue;
        direction = tried;
        chain = next;
      }
    }
    return {};
  }

  const ChainTracer<Streams>& chains_;
  Vec3 position_;
  ConstSpan<Ball> casters_;
};

}  // namespace lambent::kernel
