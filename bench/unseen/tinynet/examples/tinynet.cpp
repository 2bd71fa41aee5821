void forward_network(float* v, int n);

int main() {
  float* v = nullptr;
  forward_network(v, 256);
  return 0;
}
