__global__ void clamp_points(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = fminf(v[i], 1.0f);
}

void fit_bounds(float* v, int n) {
  clamp_points<<<(n + 127) / 128, 128>>>(v, n);
}
