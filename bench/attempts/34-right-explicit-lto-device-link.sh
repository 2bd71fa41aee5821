#!/usr/bin/env bash
# The student turned on link-time optimisation everywhere, with a device link of its own and g++ last, which is right because the call is inlined.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^include /a\\nNVCCFLAGS += -O3 --dlink-time-opt -lineinfo
/^app:/,$d
EOF
cat >>Makefile <<'EOF'
device.o: main.o random.o
	$(NVCC) $(NVCCFLAGS) -dlink $^ -o $@

app: main.o random.o device.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@
EOF
