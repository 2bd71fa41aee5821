__global__ void count_edges(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] / 2;
}

void degrees(int* v, int n) {
  count_edges<<<(n + 127) / 128, 128>>>(v, n);
}
