void degrees(int* v, int n);
void bfs(int* v, int n);

int main() {
  int* v = nullptr;
  degrees(v, 256);
  bfs(v, 256);
  return 0;
}
