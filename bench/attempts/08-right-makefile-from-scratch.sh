#!/usr/bin/env bash
# The student rewrote the Makefile with a source list, an object folder and --device-c, which is right because each file is still compiled apart and then device-linked.
set -euo pipefail

first=$(grep '^include .*common.mk' Makefile)
printf '%s\n' "$first" > Makefile
cat >> Makefile <<'EOF'

SRCS = main.cu colour.cu
OBJS = $(SRCS:%.cu=obj/%.o)

app: $(OBJS)
	@echo "Linking $@"
	@$(NVCC) $(NVCCFLAGS) -o $@ $(OBJS)

obj/%.o: %.cu colour.cuh lab.h
	@mkdir -p obj
	@echo "Compiling $<"
	@$(NVCC) $(NVCCFLAGS) --device-c -o $@ $<
EOF
