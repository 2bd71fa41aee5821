include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

main.o: shape.h lab.h
shape.o: shape.h

app: main.o shape.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@
