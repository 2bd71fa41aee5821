#include <algorithm>
#include <exception>

#include "lab.h"
#include "ranking.h"

int main() {
  lab::require_gpu();
  const std::vector<int> values = {31, 41, 59, 26, 53, 58, 97, 93};
  lab::DeviceArray<int> times(values);
  lab::DeviceArray<int> scores(values);
  // Thrust checks its own CUDA calls, and throws when one fails.
  try {
    fastest_first(times.data(), values.size());
    highest_first(scores.data(), values.size());
  } catch (const std::exception& error) {
    std::printf("%s\n", error.what());
    return 2;
  }

  std::vector<int> rising = values;
  std::sort(rising.begin(), rising.end());
  const std::vector<int> falling(rising.rbegin(), rising.rend());
  return lab::compare("times", times.to_host(), rising) ||
         lab::compare("scores", scores.to_host(), falling);
}
