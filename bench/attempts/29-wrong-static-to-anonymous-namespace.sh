#!/usr/bin/env bash
# The student swapped static for an unnamed namespace, which builds but is wrong because each file still has its own weights and the pixels stay black.
set -euo pipefail

sed -i 's/^static \(__constant__.*\)/namespace {\n\1\n}/' grey.cuh
