// `app full` and `app small` run every workload.
#include <string>

#include "workloads.h"

int main(int argc, char** argv) {
  const std::string mode = argc == 2 ? argv[1] : "";
  if (mode != "full" && mode != "small") {
    std::printf("usage: %s full|small\n", argv[0]);
    return 2;
  }
  lab::require_gpu();

  const Size size = mode == "full" ? Size::kFull : Size::kSmall;
  int status = 0;
  for (auto run :
       {run_hot_loop, run_nbody, run_bandwidth, run_function_pointer}) {
    status |= run(size);
  }
  return status;
}
