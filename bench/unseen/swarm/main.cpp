void spawn_agents(unsigned* v, int n);
void move_agents(unsigned* v, int n);

int main() {
  unsigned* v = nullptr;
  spawn_agents(v, 256);
  move_agents(v, 256);
  return 0;
}
