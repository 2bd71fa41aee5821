void upload_mask(float* v, int n);
void blur(float* v, int n);

int main() {
  float* v = nullptr;
  upload_mask(v, 256);
  blur(v, 256);
  return 0;
}
