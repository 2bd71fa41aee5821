# Device link-time optimisation, for several architectures.
DEFAULT_ARCHS = 80 90
include archs.mk
NVCC ?= nvcc
NVCCFLAGS = -std=c++17 -O2

# The compile stores intermediate code (lto_NN), and the link turns that into
# machine code (sm_NN). One list feeds both, so they cannot disagree.
LTO_ARCHS = $(or $(REAL_ARCHS),$(error LTO needs numbers, such as ARCHS="80 90", not $(ARCHS)))
COMPILE_FOR = $(foreach a,$(LTO_ARCHS),-gencode arch=compute_$a,code=lto_$a)
LINK_FOR = $(foreach a,$(LTO_ARCHS),-gencode arch=compute_$a,code=sm_$a)

app: main.o random.o
	$(NVCC) $(NVCCFLAGS) $(LINK_FOR) -dlto $^ -o $@

%.o: %.cu .archs
	$(NVCC) $(NVCCFLAGS) $(COMPILE_FOR) -MMD -MP -dc $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include main.d random.d

.PHONY: clean
clean:
	rm -f app main.[od] random.[od] .archs
