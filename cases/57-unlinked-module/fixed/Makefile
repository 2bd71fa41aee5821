include ../../../common.mk

kernel.cubin tone.cubin: %.cubin: %.cu tone.cuh
	$(NVCC) $(NVCCFLAGS) -rdc=true -cubin $< -o $@

module.cubin: kernel.cubin tone.cubin
	$(NVCC) $(NVCCFLAGS) -dlink -cubin $^ -o $@

main.o: main.cpp driver.h lab.h module.cubin
	$(CXX) $(CXXFLAGS) -c $< -o $@

app: main.o
	$(CXX) $^ $(LDFLAGS) -lcudart -ldl -o $@
