#!/usr/bin/env bash
# The student passed the prerequisites in order, with the archive last, and left a linker map and symbol trace on, which is right because the library now follows its users.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^app:/{n;s/.*/\t$(CXX) -o $@ $^ $(LDFLAGS) -lcudart -Wl,-Map=app.map -Wl,--trace/}
EOF
