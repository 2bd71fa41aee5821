#!/usr/bin/env bash
# The student shrank the tile to 4096, which links but is wrong because 4096 does not divide 64000 and the last samples are never counted.
set -euo pipefail

sed -i 's/kTile = 8000/kTile = 4096/' main.cu
