#include "lab.h"
#include "rotate.h"

int main() {
  lab::require_gpu();
  const std::vector<Point> corners = {{1, 0}, {3, 1}, {2, 4}};
  const Point quarter_turn(0, 1);
  lab::DeviceArray<Point> points(corners);
  rotate(points.data(), corners.size(), quarter_turn);

  std::vector<float> turned;
  for (Point p : points.to_host()) {
    turned.insert(turned.end(), {p.real(), p.imag()});
  }
  std::vector<float> reference;
  for (Point p : corners) {
    reference.insert(reference.end(), {-p.imag(), p.real()});
  }
  return lab::compare("coordinates", turned, reference);
}
