void integrate(double* v, int n);
void measure(double* v, int n);

int main() {
  double* v = nullptr;
  integrate(v, 256);
  measure(v, 256);
  return 0;
}
