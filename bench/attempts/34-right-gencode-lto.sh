#!/usr/bin/env bash
# The student compiled to LTO code with -gencode and linked with -dlto, which is right because the link inlines the call.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^include /a\\nSM := $(patsubst sm_%,%,$(ARCH))
s/$(NVCCFLAGS) -dc/$(COMMONFLAGS) -gencode arch=compute_$(SM),code=lto_$(SM) -dc/
s/$(NVCCFLAGS) $^/$(NVCCFLAGS) -dlto $^/
EOF
