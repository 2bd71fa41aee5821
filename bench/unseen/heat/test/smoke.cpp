void step(float* v, int n);

int main() {
  float* v = nullptr;
  step(v, 256);
  return 0;
}
