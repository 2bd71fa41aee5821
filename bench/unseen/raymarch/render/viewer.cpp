void render(float* v, int n);

int main() {
  float* v = nullptr;
  render(v, 256);
  return 0;
}
