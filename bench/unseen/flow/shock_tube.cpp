void advance(double* v, int n);

int main() {
  double* v = nullptr;
  advance(v, 256);
  return 0;
}
