void fit_bounds(float* v, int n);
void build_tree(float* v, int n);

int main() {
  float* v = nullptr;
  fit_bounds(v, 256);
  build_tree(v, 256);
  return 0;
}
