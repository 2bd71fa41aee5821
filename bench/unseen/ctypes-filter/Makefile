# Builds the library that the Python package loads with ctypes.
CUDA_ROOT ?= /usr/local/cuda
COMPUTE ?= 75
GPUFLAGS = -gencode=arch=compute_$(COMPUTE),code=sm_$(COMPUTE)
PIC = --compiler-options '-fPIC'

all: imgfilter/_native.so

imgfilter/_native.so: csrc/*.cu csrc/*.cuh
	mkdir -p tmp imgfilter
	for f in csrc/*.cu; do \
	  nvcc $(GPUFLAGS) $(PIC) -dc $$f -o tmp/$$(basename $$f .cu).o || exit 1; \
	done
	nvcc $(GPUFLAGS) $(PIC) -dlink tmp/*.o -o device.o
	g++ -shared -o $@ tmp/*.o device.o -L$(CUDA_ROOT)/lib64 -lcudart

clean:
	rm -rf tmp imgfilter device.o
