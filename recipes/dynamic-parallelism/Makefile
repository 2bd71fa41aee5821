# A kernel that launches kernels. That takes relocatable code, even in one file.
include archs.mk
NVCC ?= nvcc
NVCCFLAGS = -std=c++17 -O2

# The device runtime must reach both links. nvcc runs both, and adds it unasked;
# a host link by g++ has to name it, as -lcudadevrt.
app: main.o
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) $^ -o $@

main.o: main.cu .archs
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) -MMD -MP -dc $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include main.d

.PHONY: clean
clean:
	rm -f app main.[od] .archs
