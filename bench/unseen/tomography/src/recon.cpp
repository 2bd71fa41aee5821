void project(float* v, int n);
void backproject(float* v, int n);

int main() {
  float* v = nullptr;
  project(v, 256);
  backproject(v, 256);
  return 0;
}
