#!/usr/bin/env bash
# The student shrank the tile to 4096, which links but is wrong because the last 2560 samples are never counted.
set -euo pipefail

sed -i -f - main.cu <<'EOF'
s/kTile = 8000/kTile = 4096/
EOF
