#include "graph.h"

void FIRST();

int main() {
  set_step(10);
  FIRST();
  return !counts_agree();
}
