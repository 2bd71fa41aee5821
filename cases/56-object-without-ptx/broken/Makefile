include ../../../common.mk

VIRTUAL := $(OLD_ARCH:sm_%=compute_%)

drag.o: drag.cu drag.cuh
	$(NVCC) $(COMMONFLAGS) -gencode arch=$(VIRTUAL),code=$(OLD_ARCH) -dc $< -o $@

main.o: main.cu drag.cuh lab.h
	$(NVCC) $(COMMONFLAGS) -arch=$(OLD_ARCH) -dc $< -o $@

app: main.o drag.o
	$(NVCC) $(COMMONFLAGS) -arch=$(OLD_ARCH) $^ -o $@
