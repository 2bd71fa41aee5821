#include "render/passes.h"

namespace tracer {

__global__ void first_pass(Job job, NoisyPixels noisy) {
  const unsigned pixel = thread_number();
  if (pixel >= job.pixels.size) return;
  job.sample(pixel);
  if (job.is_noisy(pixel)) noisy.numbers[atomicAdd(noisy.count, 1)] = pixel;
}

__global__ void second_pass(Job job, NoisyPixels noisy) {
  const unsigned place = thread_number();
  if (place < *noisy.count) job.refine(noisy.numbers[place]);
}

void trace_on_gpu(const Job& job) {
  const Buffer<int> numbers(Processor::kGpu, job.pixels.size);
  const Buffer<unsigned> count(Processor::kGpu, 1);
  const NoisyPixels noisy = {numbers.data(), count.data()};
  first_pass<<<blocks_for(job.pixels.size), kBlockSize>>>(job, noisy);
  check(cudaGetLastError(), "start the first pass");
  start_second_pass(job, noisy);
  check_launch("trace the paths");
}

}  // namespace tracer
