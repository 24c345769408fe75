// Small vectors. Arithmetic between two of them is component by component.
#pragma once

#include "lambent/base/scalar.hpp"

namespace lambent {

struct Vec2 {
  float x, y;

  friend constexpr bool operator==(Vec2, Vec2) = default;
  friend LAMBENT_PORTABLE Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend LAMBENT_PORTABLE Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend LAMBENT_PORTABLE Vec2 operator*(Vec2 a, float s) { return {a.x * s, a.y * s}; }
};

template <class T>
struct Vector3 {
  T x, y, z;

  static LAMBENT_PORTABLE constexpr Vector3 all(T value) { return {value, value, value}; }

  LAMBENT_PORTABLE constexpr T operator[](int axis) const {
    return axis == 0 ? x : (axis == 1 ? y : z);
  }
  LAMBENT_PORTABLE constexpr void set(int axis, T value) {
    (axis == 0 ? x : (axis == 1 ? y : z)) = value;
  }

  using V = Vector3;
  friend constexpr bool operator==(V, V) = default;
  friend LAMBENT_PORTABLE V operator-(V a) { return {-a.x, -a.y, -a.z}; }
  friend LAMBENT_PORTABLE V operator+(V a, V b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend LAMBENT_PORTABLE V operator-(V a, V b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend LAMBENT_PORTABLE V operator*(V a, V b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
  friend LAMBENT_PORTABLE V operator/(V a, V b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
  friend LAMBENT_PORTABLE V operator*(V a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend LAMBENT_PORTABLE V operator*(T s, V a) { return a * s; }
  friend LAMBENT_PORTABLE V operator/(V a, T s) { return a * (T{1} / s); }
  friend LAMBENT_PORTABLE V& operator+=(V& a, V b) { return a = a + b; }
  friend LAMBENT_PORTABLE V& operator*=(V& a, V b) { return a = a * b; }
  friend LAMBENT_PORTABLE V& operator*=(V& a, T s) { return a = a * s; }

  friend LAMBENT_PORTABLE T dot(V a, V b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend LAMBENT_PORTABLE V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend LAMBENT_PORTABLE T length_squared(V a) { return dot(a, a); }
  friend LAMBENT_PORTABLE T length(V a) { return std::sqrt(dot(a, a)); }
  friend LAMBENT_PORTABLE V normalize(V a) { return a / length(a); }
  friend LAMBENT_PORTABLE V abs(V a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
  friend LAMBENT_PORTABLE T max_component(V a) { return max(a.x, max(a.y, a.z)); }
  friend LAMBENT_PORTABLE T min_component(V a) { return min(a.x, min(a.y, a.z)); }
  friend LAMBENT_PORTABLE T average(V a) { return (a.x + a.y + a.z) * (T{1} / 3); }
  friend LAMBENT_PORTABLE bool is_finite(V a) {
    return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z);
  }
};

template <class T>
LAMBENT_PORTABLE Vector3<T> min(Vector3<T> a, Vector3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
LAMBENT_PORTABLE Vector3<T> max(Vector3<T> a, Vector3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

using Vec3 = Vector3<float>;
/// World positions are double until baking, so that a scene far from the origin loses nothing.
using Vec3d = Vector3<double>;

LAMBENT_PORTABLE Vec3d to_double(Vec3 v) { return {v.x, v.y, v.z}; }
LAMBENT_PORTABLE Vec3 to_float(Vec3d v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Aligned so that a GPU loads it with one instruction.
struct alignas(16) Vec4 {
  float x, y, z, w;

  LAMBENT_PORTABLE Vec3 xyz() const { return {x, y, z}; }

  friend constexpr bool operator==(Vec4, Vec4) = default;
  friend LAMBENT_PORTABLE Vec4 operator+(Vec4 a, Vec4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
  friend LAMBENT_PORTABLE Vec4 operator-(Vec4 a, Vec4 b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
  }
  friend LAMBENT_PORTABLE Vec4 operator*(Vec4 a, float s) {
    return {a.x * s, a.y * s, a.z * s, a.w * s};
  }
};

}  // namespace lambent
