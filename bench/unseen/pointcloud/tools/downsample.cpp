void preprocess(float* v, int n);

int main() {
  float* v = nullptr;
  preprocess(v, 256);
  return 0;
}
