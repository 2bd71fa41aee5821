void spmv(double* v, int n);

int main() {
  double* v = nullptr;
  spmv(v, 256);
  return 0;
}
