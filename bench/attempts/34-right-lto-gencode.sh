#!/usr/bin/env bash
# The student compiled to LTO code with -gencode and linked with -dlto and -O3, which is right because the device link now inlines the function from its own file.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^include /a\
\
SM := $(subst sm_,,$(ARCH))
s/$(NVCCFLAGS) -dc/$(COMMONFLAGS) -O3 -gencode arch=compute_$(SM),code=lto_$(SM) -dc/
s/$(NVCCFLAGS) $^/$(NVCCFLAGS) -O3 --dlink-time-opt $^/
EOF
