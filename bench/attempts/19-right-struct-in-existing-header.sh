#!/usr/bin/env bash
# The student moved the full struct into fares.h and included that in both files, which is right because they share one definition.
set -euo pipefail

cat >>fares.h <<'EOF'

// Taxi prices, in cents.
struct Tariff {
  int base, per_minute, per_km;
};
EOF
sed -i -f - fares.cu <<'EOF'
/^struct Tariff/,+4d
EOF
sed -i -f - tariff.cu <<'EOF'
1,/^};/c #include "fares.h"
EOF
sed -i -f - Makefile <<'EOF'
/^tariff.o:/s/$/ fares.h/
EOF
