include ../../../common.mk

drag.o: drag.cu drag.cuh
	$(NVCC) $(COMMONFLAGS) -arch=$(OLD_ARCH) -dc $< -o $@

main.o: main.cu drag.cuh lab.h
	$(NVCC) $(COMMONFLAGS) -arch=$(OLD_ARCH) -dc $< -o $@

app: main.o drag.o
	$(NVCC) $(COMMONFLAGS) -arch=$(OLD_ARCH) $^ -o $@
