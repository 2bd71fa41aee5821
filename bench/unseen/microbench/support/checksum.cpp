#include "portable.h"

HD float checksum(float x) {
  return 31 * x + 7;
}
