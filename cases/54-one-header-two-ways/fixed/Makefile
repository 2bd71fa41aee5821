include ../../../common.mk

preview.o: preview.cu preview.h wave.cuh lab.h
	$(NVCC) $(NVCCFLAGS) --use_fast_math -dc $< -o $@

main.o: main.cu preview.h wave.cuh lab.h
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

app: preview.o main.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@
