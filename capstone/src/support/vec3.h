// Points, directions and colours. These functions are too small to be worth a
// call, so they are inline, and belong to no library.
#pragma once

#include <cmath>

#include "support/portable.h"

namespace tracer {

constexpr float kPi = 3.14159265f;

struct Vec3 {
  float x, y, z;
};

// Red, green and blue, in proportion to the light's energy.
using Colour = Vec3;

HOST_DEVICE inline Vec3 operator+(Vec3 a, Vec3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

HOST_DEVICE inline Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HOST_DEVICE inline Vec3 operator*(Vec3 a, Vec3 b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

HOST_DEVICE inline Vec3 operator*(float scale, Vec3 v) {
  return {scale * v.x, scale * v.y, scale * v.z};
}

HOST_DEVICE inline Vec3 operator/(Vec3 v, float divisor) {
  return (1 / divisor) * v;
}

HOST_DEVICE inline Vec3 operator-(Vec3 v) {
  return -1 * v;
}

HOST_DEVICE inline Vec3& operator+=(Vec3& sum, Vec3 v) {
  return sum = sum + v;
}

HOST_DEVICE inline float dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

HOST_DEVICE inline Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HOST_DEVICE inline float length(Vec3 v) {
  return sqrtf(dot(v, v));
}

HOST_DEVICE inline Vec3 unit(Vec3 v) {
  return v / length(v);
}

// From `a` at 0 to `b` at 1.
HOST_DEVICE inline Vec3 mix(Vec3 a, Vec3 b, float share) {
  return a + share * (b - a);
}

// On the host, fminf and fmaxf are calls into the C library, and much slower.
HOST_DEVICE inline float lesser(float a, float b) {
  return a < b ? a : b;
}

HOST_DEVICE inline float greater(float a, float b) {
  return a > b ? a : b;
}

HOST_DEVICE inline Vec3 lesser(Vec3 a, Vec3 b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

HOST_DEVICE inline Vec3 greater(Vec3 a, Vec3 b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

HOST_DEVICE inline float least(Vec3 v) {
  return lesser(v.x, lesser(v.y, v.z));
}

HOST_DEVICE inline float greatest(Vec3 v) {
  return greater(v.x, greater(v.y, v.z));
}

// How bright a colour looks. The eye is most sensitive to green.
HOST_DEVICE inline float brightness(Colour colour) {
  return dot(colour, {0.2126f, 0.7152f, 0.0722f});
}

}  // namespace tracer
