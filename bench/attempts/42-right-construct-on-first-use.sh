#!/usr/bin/env bash
# The student turned the global into a function-local static, which is right because the kernel is now launched after main starts, whatever the link order.
set -euo pipefail

sed -i -f - main.cpp <<'EOF'
/^const Checksum checksum;/c\
static const Checksum& checksum() {\
  static const Checksum instance;\
  return instance;\
}
s/checksum\.of(/checksum().of(/
EOF
