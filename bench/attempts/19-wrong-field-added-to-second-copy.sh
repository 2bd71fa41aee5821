#!/usr/bin/env bash
# The student added the new field to the second copy of the struct, which builds and prices correctly but is wrong because the task asks for one shared definition.
set -euo pipefail

sed -i '/^  int base;/a\  int per_minute;' fares.cu
