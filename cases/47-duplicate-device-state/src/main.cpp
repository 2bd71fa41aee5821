#include "lab.h"
#include "shop.h"

int main() {
  lab::require_gpu();
  const std::vector<int> delivered = {10, 25, 8, 40};
  const std::vector<int> sold = {3, 5, 8, 1};
  lab::DeviceArray<int> deliveries(delivered);
  lab::DeviceArray<int> sales(sold);
  deliver(deliveries.data());
  sell(sales.data());

  std::vector<int> left;
  for (int i = 0; i < kProducts; ++i) left.push_back(delivered[i] - sold[i]);
  return lab::compare("stock", sales.to_host(), left);
}
