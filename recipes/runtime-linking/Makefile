# A C++ program that compiles and links its device code when it runs. Here nvcc
# only passes the files to g++, along with the toolkit's folders.
NVCC ?= nvcc
NVCCFLAGS = -std=c++17 -O2

# The loader must find NVRTC and nvJitLink too, so the program records their
# folder. That is nvcc's last -L; the one before it holds a stub of libcuda.
CUDA_LIB = $(shell $(NVCC) --dryrun any.o 2>&1 | sed -n 's/.* LIBRARIES=.*-L\([^"]*\).*/\1/p')

app: main.o jit.o
	$(NVCC) --no-device-link -cudart none $^ -Xlinker -rpath,'"$(CUDA_LIB)"' \
	  -lnvrtc -lnvJitLink -lcuda -o $@

%.o: %.cpp
	$(NVCC) $(NVCCFLAGS) -MMD -MP -c $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include main.d jit.d

.PHONY: clean
clean:
	rm -f app main.[od] jit.[od]
