# Make's own rules compile the C and link the programs.
CUDA_LIB ?= /usr/local/cuda/lib64

CFLAGS = -O2 -Wall
LDFLAGS = -L$(CUDA_LIB) -Wl,-rpath,$(CUDA_LIB)
LDLIBS = -lcudart -lstdc++ -lm
NVCCFLAGS = -O2 -arch=sm_75

hashsum: hashsum.o digest.o scramble.o

selftest: selftest.o digest.o

%.o: %.cu
	nvcc $(NVCCFLAGS) -c $(OUTPUT_OPTION) $<

clean:
	$(RM) hashsum selftest *.o
