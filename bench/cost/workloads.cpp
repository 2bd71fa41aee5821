#include "workloads.h"

#include <array>
#include <cmath>
#include <utility>

#include "kernels.h"

namespace {

using Floats = std::vector<float>;
using DeviceFloats = lab::DeviceArray<float>;

constexpr float kDt = 1.0f / 64;
constexpr float kGain = 1.5f;
constexpr float kOffset = 0.25f;

template <typename Vector>
Vector* as(const DeviceFloats& array) {
  return reinterpret_cast<Vector*>(array.data());
}

// The steps are linear, so following two unit states gives every oscillator.
Floats oscillators_on_host(const Floats& in, int steps, bool kick_first) {
  double x[] = {1, 0};
  double v[] = {0, 1};
  for (int k = 0; k < 2; ++k) {
    for (int i = 0; i < steps; ++i) {
      if (kick_first) v[k] -= kDt * x[k];
      x[k] += kDt * v[k];
      if (!kick_first) v[k] -= kDt * x[k];
    }
  }
  Floats out(in.size());
  for (size_t i = 0; i < in.size(); i += 2) {
    out[i] = x[0] * in[i] + x[1] * in[i + 1];
    out[i + 1] = v[0] * in[i] + v[1] * in[i + 1];
  }
  return out;
}

template <typename Launch>
int run_oscillators(const char* name, Size size, bool kick_first,
                    Launch launch) {
  const int count = fill_gpu(size, 32 * kGranule);
  const int steps = size == Size::kFull ? 8192 : 100;
  const Floats states = random_floats(2 * count, 1);
  const DeviceFloats in(states), out(states.size());
  poison(out.data(), states.size());
  time_launches(name, 4.0 * count * steps, size, [&] {
    launch(as<float2>(in), as<float2>(out), count, steps, kDt);
  });
  return lab::compare(name, out.to_host(),
                      oscillators_on_host(states, steps, kick_first), 1e-4);
}

std::array<double, 3> acceleration_on_host(const Floats& bodies, size_t at) {
  std::array<double, 3> sum = {};
  for (size_t other = 0; other < bodies.size(); other += 4) {
    double d[3];
    for (int c = 0; c < 3; ++c)
      d[c] = double{bodies[other + c]} - bodies[at + c];
    const double squared = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + kSoftening;
    const double pull = bodies[other + 3] / (squared * std::sqrt(squared));
    for (int c = 0; c < 3; ++c) sum[c] += d[c] * pull;
  }
  return sum;
}

Floats rescaled_on_host(Floats values) {
  for (float& value : values) value = double{value} * kGain + kOffset;
  return values;
}

}  // namespace

int run_hot_loop(Size size) {
  return run_oscillators("hot_loop", size, true, launch_hot_loop);
}

int run_function_pointer(Size size) {
  return run_oscillators("function_pointer", size, false, [](auto... shared) {
    launch_function_pointer(shared..., 1);
  });
}

int run_nbody(Size size) {
  const int count = fill_gpu(size, 4 * kGranule);
  Floats positions = random_floats(4 * count, 2);
  for (int i = 0; i < count; ++i) {
    positions[4 * i + 3] = (2 + positions[4 * i + 3]) / (2 * count);
  }
  const Floats velocities = random_floats(4 * count, 3);
  const DeviceFloats p(positions), next_p(positions.size());
  const DeviceFloats v(velocities), next_v(velocities.size());
  poison(next_p.data(), positions.size());
  poison(next_v.data(), velocities.size());
  time_launches("nbody", 20.0 * count * count, size, [&] {
    launch_nbody({as<float4>(p), as<float4>(v)},
                 {as<float4>(next_p), as<float4>(next_v)}, count, kDt);
  });

  // Every body must have moved by its new velocity. The host would need minutes
  // for every force at full size, so there it checks a sample of them.
  const int stride = size == Size::kFull ? 4099 : 1;
  const Floats moved = next_p.to_host(), sped = next_v.to_host();
  Floats got, want;
  for (int i = 0; i < count; ++i) {
    const bool sampled = i % stride == 0;
    std::array<double, 3> acceleration = {};
    if (sampled) acceleration = acceleration_on_host(positions, 4 * i);
    for (int c = 0; c < 3; ++c) {
      const int at = 4 * i + c;
      got.push_back((moved[at] - positions[at]) / kDt);
      want.push_back(sped[at]);
      if (!sampled) continue;
      got.push_back((sped[at] - velocities[at]) / kDt);
      want.push_back(acceleration[c]);
    }
  }
  return lab::compare("nbody", got, want, 1e-4);
}

int run_bandwidth(Size size) {
  const int count = streamed_floats(size);
  Floats values = random_floats(count, 4);
  const DeviceFloats in(values), out(values);
  poison(out.data(), count);
  time_launches("bandwidth", 2.0 * count * sizeof(float), size, [&] {
    launch_bandwidth(in.data(), out.data(), count, kGain, kOffset);
  });
  return lab::compare("bandwidth", out.to_host(),
                      rescaled_on_host(std::move(values)), 1e-6);
}
