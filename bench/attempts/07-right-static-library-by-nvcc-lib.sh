#!/usr/bin/env bash
# The student rebuilt the library as a static one with nvcc -lib and tidied the Makefile, which is right because nvlink can read device code from an archive.
set -euo pipefail

first=$(grep '^include .*common.mk' Makefile)
printf '%s\n' "$first" > Makefile
cat >> Makefile <<'EOF'

LIB := libcudautilities.a
NVCCFLAGS += -lineinfo

app: main.o device_link.o $(LIB)
	$(CXX) -o $@ $^ $(LDFLAGS) -lcudart

device_link.o: main.o $(LIB)
	$(NVCC) $(NVCCFLAGS) -dlink -o $@ $^

$(LIB): CudaUtilities.o
	$(NVCC) --lib -o $@ $^

%.o: %.cu CudaUtilities.cuh lab.h
	$(NVCC) $(NVCCFLAGS) -rdc=true -c -o $@ $<
EOF
