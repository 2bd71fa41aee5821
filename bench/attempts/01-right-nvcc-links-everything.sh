#!/usr/bin/env bash
# The student deleted both explicit device links and let nvcc link the program with the archive, which is right because one device link covers both.
set -euo pipefail

sed -i '/^include /q' Makefile
cat >>Makefile <<'EOF'

NVCCFLAGS += -rdc=true -O2

app: main.o libfilters.a
	$(NVCC) $(NVCCFLAGS) main.o -L. -lfilters -lcudadevrt -o $@

libfilters.a: filters.o
	$(RM) $@
	$(AR) rc $@ $<
	ranlib $@

main.o filters.o: %.o: %.cu filters.h lab.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@
EOF
