#!/usr/bin/env bash
# The student shared one struct but put the new field last without changing the initialiser, which builds but is wrong because a kilometre now costs 30.
set -euo pipefail

cat >tariff.h <<'EOF'
#pragma once

struct Tariff {
  int base;
  int per_km;
  int per_minute;
};
EOF
sed -i -f - fares.cu tariff.cu <<'EOF'
/^struct Tariff/,/^};/c #include "tariff.h"
EOF
sed -i -f - Makefile <<'EOF'
/^\(tariff\|fares\).o:/s/$/ tariff.h/
EOF
