# A CUDA library for a plain C++ program that g++ links.
include archs.mk
NVCC ?= nvcc
# With -fPIC, the archive can go into a shared library as well as into a program.
NVCCFLAGS = -std=c++17 -O2 -Xcompiler -fPIC
CXXFLAGS ?= -O2
# nvcc knows where its libraries are, wherever it was installed.
CUDA_LDFLAGS = $(shell $(NVCC) --dryrun any.o 2>&1 | sed -n 's/.* LIBRARIES=//p')

# Whatever needs a library comes before it.
app: main.o libcollatz.a
	$(CXX) $(LDFLAGS) $^ $(CUDA_LDFLAGS) -lcudadevrt -lcudart_static -ldl -lrt -pthread -o $@

# g++ cannot device-link, so the archive brings that step's output along. This
# seals it: no outside kernel can call in, and a second such archive may collide.
# With several libraries, run one -dlink over all of them instead.
libcollatz.a: collatz.o step.o dlink.o
	rm -f $@
	$(AR) rcs $@ $^

dlink.o: collatz.o step.o
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) -dlink $^ -o $@

%.o: %.cu .archs
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) -MMD -MP -dc $< -o $@

main.o: main.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) -MMD -MP -c $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include main.d collatz.d step.d

.PHONY: clean
clean:
	rm -f app main.[od] collatz.[od] step.[od] dlink.o libcollatz.a .archs
