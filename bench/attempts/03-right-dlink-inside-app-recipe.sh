#!/usr/bin/env bash
# The student ran the device link as the first line of the app recipe and linked the static runtime, which is right because g++ now gets both objects and the device runtime.
set -euo pipefail

sed -i '/^app:/,$d' Makefile
cat >> Makefile <<'EOF'
app: main.o file.o
	$(NVCC) -arch=$(ARCH) --device-link file.o --output-file gpuCode.o
	$(CXX) main.o file.o gpuCode.o $(LDFLAGS) -lcudadevrt -lcudart_static -lpthread -ldl -lrt -o $@
EOF
