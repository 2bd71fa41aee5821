__global__ void visit(float* cells) {
  cells[threadIdx.x] *= 0.25f;
}

__global__ void split(float* cells, int n) {
  if (n > 4) visit<<<1, 4>>>(cells);
}

void build_tree(float* cells, int n) {
  split<<<1, 1>>>(cells, n);
}
