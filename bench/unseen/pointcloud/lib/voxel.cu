__global__ void snap_to_grid(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = floorf(v[i] * 8) / 8;
}

void voxelize(float* v, int n) {
  snap_to_grid<<<(n + 127) / 128, 128>>>(v, n);
}
