# A layout for capstone/Makefile, against which the others are measured: the CUDA
# sources of the five libraries, joined into one file and compiled without -rdc.
SOURCES = $(filter-out src/filter/% src/render/dispatch.cu,$(wildcard src/*/*.cu))

$B/app: $(PROGRAM) $B/render/render.o $B/whole/whole.o
	$(CXX) $(LDFLAGS) $^ -lcudart -ldl -o $@

$B/whole/whole.o: $B/whole/whole.cu
	$(NVCC) $(COMMON_FLAGS) -arch=$(ARCH) -c $< -o $@

# Without -rdc, a __constant__ table cannot be declared extern. So its header
# comes first, with the definition in place of the declaration.
$B/whole/whole.cu: src/sampling/strides.h $(SOURCES) ../bench/capstone/dispatch.cu
	@mkdir -p $(@D)
	sed -e '/^__constant__/d; s/^extern __constant__/__constant__/' \
	    -e '/^#pragma once/d; /^#include "sampling.strides.h"/d' $^ >$@
