#!/usr/bin/env bash
# The student folded the device link into the app recipe, which is right because it now reruns after either object changes, with make -j too.
set -euo pipefail

sed -i '/^app:/,$d' Makefile
cat >> Makefile <<'EOF'
OBJECTS = main.o tax.o

app: $(OBJECTS)
	$(NVCC) $(NVCCFLAGS) -dlink $(OBJECTS) -o dlink.o
	$(CXX) $(OBJECTS) dlink.o $(LDFLAGS) -lcudart -o $@
EOF
