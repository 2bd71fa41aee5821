void price(float* v, int n);

int main() {
  float* v = nullptr;
  price(v, 256);
  return 0;
}
