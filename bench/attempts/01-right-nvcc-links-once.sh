#!/usr/bin/env bash
# The student deleted both explicit device links and let nvcc link the program with -lfilters, which is right because there is one device link and the library is still a static archive.
set -euo pipefail

sed -i '/^filters_dlink.o:/,$d' Makefile
cat >> Makefile <<'EOF'
libfilters.a: filters.o
	$(NVCC) -lib $^ -o $@

main.o: main.cu filters.h lab.h
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

app: main.o libfilters.a
	$(NVCC) $(NVCCFLAGS) main.o -L. -lfilters -lcudadevrt -o $@
EOF
