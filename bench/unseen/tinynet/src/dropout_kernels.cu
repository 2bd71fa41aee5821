__global__ void dropout_kernel(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = i % 2 ? 2 * v[i] : 0;
}

void forward_dropout_gpu(float* v, int n) {
  dropout_kernel<<<(n + 127) / 128, 128>>>(v, n);
}
