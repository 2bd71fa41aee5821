#!/usr/bin/env bash
# The student made the object a function-local static and left a print in main, which is right because the launch now comes after registration.
set -euo pipefail

sed -i -f - main.cpp <<'EOF'
s/^const Checksum checksum;/static const Checksum\& checksum() {\n  static const Checksum instance;\n  return instance;\n}/
s/checksum\.of/checksum().of/
/^int main/a\  printf("in main\\n");
EOF
