include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

main.o: shape.h lab.h
shape.o: shape.h

app: main.o shape.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@
