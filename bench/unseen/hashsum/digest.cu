__global__ void mix_blocks(unsigned* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = (v[i] ^ 61u) * 9u;
}

extern "C" void gpu_digest(unsigned* v, int n) {
  mix_blocks<<<(n + 127) / 128, 128>>>(v, n);
}
