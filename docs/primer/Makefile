app: main.o units.o dlink.o
	g++ $^ -lcudart -o $@

dlink.o: main.o units.o
	nvcc -arch=$(ARCH) -dlink $^ -o $@

main.o: main.cu units.cuh lab.h
	nvcc -arch=$(ARCH) -dc $< -o $@

units.o: units.cu units.cuh
	nvcc -arch=$(ARCH) -dc $< -o $@
