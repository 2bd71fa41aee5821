void gpu_digest(unsigned* v, int n);

int main(void) {
  unsigned* v = 0;
  gpu_digest(v, 256);
  return 0;
}
