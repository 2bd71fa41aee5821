__global__ void rotate_words(unsigned* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = v[i] << 7 | v[i] >> 25;
}

extern "C" void scramble(unsigned* v, int n) {
  rotate_words<<<(n + 127) / 128, 128>>>(v, n);
}
