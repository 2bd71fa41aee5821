__global__ void zero_outliers(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] > 50 ? 0 : v[i];
}

void removeOutliers(float* v, int n) {
  zero_outliers<<<(n + 127) / 128, 128>>>(v, n);
}
