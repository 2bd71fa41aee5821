include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

main.o: filter.h lab.h
filter.o: filter.h

app: main.o filter.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@
