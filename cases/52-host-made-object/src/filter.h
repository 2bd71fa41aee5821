#pragma once

class Filter {
 public:
  __host__ __device__ virtual int apply(int sample) const = 0;
};

class Amplifier : public Filter {
 public:
  __host__ __device__ explicit Amplifier(int gain) : gain_(gain) {}
  __host__ __device__ int apply(int sample) const override;

 private:
  int gain_;
};
