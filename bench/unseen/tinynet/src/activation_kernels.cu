__global__ void relu_kernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = fmaxf(v[i], 0);
}

void activate_array_gpu(float* v, int n) {
  relu_kernel<<<(n + 127) / 128, 128>>>(v, n);
}
