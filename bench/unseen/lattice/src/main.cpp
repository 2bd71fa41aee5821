void sweep(float* v, int n);
void measure_plaquette(float* v, int n);

int main() {
  float* v = nullptr;
  sweep(v, 256);
  measure_plaquette(v, 256);
  return 0;
}
