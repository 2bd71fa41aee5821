include ../../../common.mk

main.o: main.cu scale.cuh lab.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

app: main.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@
