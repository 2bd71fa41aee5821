#!/usr/bin/env bash
# The student built a static library in a lib folder and linked with nvcc, which is right because nvlink can read an archive.
set -euo pipefail

sed -i '/^include /q' Makefile
cat >>Makefile <<'EOF'

LIB := lib/libcudautilities.a

%.o: %.cu CudaUtilities.cuh lab.h
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

$(LIB): CudaUtilities.o
	mkdir -p $(@D)
	$(AR) rcs $@ $^

app: main.o $(LIB)
	$(NVCC) $(NVCCFLAGS) $< -Llib -lcudautilities -o $@
EOF
