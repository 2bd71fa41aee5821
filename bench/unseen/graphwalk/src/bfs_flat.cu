__global__ void relax(int* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] + 1;
}

void bfs(int* v, int n) {
  relax<<<(n + 127) / 128, 128>>>(v, n);
}
