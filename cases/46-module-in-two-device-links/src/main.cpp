#include "documents.h"
#include "lab.h"

int main() {
  lab::require_gpu();
  lab::DeviceArray<int> orders(3);
  lab::DeviceArray<int> refunds(2);
  number_orders(orders.data(), 3);
  number_refunds(refunds.data(), 2);

  // Orders and refunds are numbered in one sequence.
  return lab::compare("orders", orders.to_host(), {1, 2, 3}) ||
         lab::compare("refunds", refunds.to_host(), {4, 5});
}
