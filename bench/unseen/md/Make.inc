CUDA_ARCH = -gencode arch=compute_$(CC_VERSION),code=sm_$(CC_VERSION)
CC_VERSION = 80
CUDAC = nvcc
CUDAC_FLAGS = -O3 $(CUDA_ARCH) --relocatable-device-code=true -I$(TOP)/kernel
ARCHIVE = ar cr

.SUFFIXES: .cu
.cu.o:
	$(CUDAC) $(CUDAC_FLAGS) -c $*.cu
