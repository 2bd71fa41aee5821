#include "lab.h"
#include "scale.cuh"

constexpr int kColumns = 3;

__global__ void weigh_rows(int* table, const int* weights) {
  scale(table + threadIdx.x * kColumns, kColumns, weights[threadIdx.x]);
}

int main() {
  lab::require_gpu();
  const std::vector<int> marks = {4, 7, 9, 5, 8, 6};
  const std::vector<int> row_weights = {2, 3};
  lab::DeviceArray<int> table(marks);
  lab::DeviceArray<int> weights(row_weights);
  weigh_rows<<<1, row_weights.size()>>>(table.data(), weights.data());
  CUDA_CHECK_LAUNCH();
  scale(table.data(), marks.size(), 10);
  CUDA_CHECK_LAUNCH();

  std::vector<int> reference;
  for (size_t i = 0; i < marks.size(); ++i) {
    reference.push_back(marks[i] * row_weights[i / kColumns] * 10);
  }
  return lab::compare("scores", table.to_host(), reference);
}
