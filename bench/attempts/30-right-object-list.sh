#!/usr/bin/env bash
# The student put the objects in one variable that both links depend on, which is right because the device link reruns whenever an object changes.
set -euo pipefail

sed -i '/^include /q' Makefile
cat >>Makefile <<'EOF'

OBJECTS = main.o tax.o
HEADERS = tax.cuh lab.h

$(OBJECTS): %.o: %.cu $(HEADERS) Makefile
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

dlink.o: $(OBJECTS)
	@echo "device link, because of $?"
	$(NVCC) $(NVCCFLAGS) -dlink $(OBJECTS) -o $@

app: $(OBJECTS) dlink.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@
EOF
