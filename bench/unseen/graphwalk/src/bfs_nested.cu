__global__ void expand(int* depth, int level) {
  depth[threadIdx.x] = level;
}

__global__ void frontier(int* depth, int n) {
  expand<<<1, n>>>(depth, 1);
  expand<<<1, n, 0, cudaStreamTailLaunch>>>(depth, 2);
}

void bfs(int* depth, int n) {
  frontier<<<1, 1>>>(depth, n);
}
