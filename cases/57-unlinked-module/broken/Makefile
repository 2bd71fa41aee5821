include ../../../common.mk

module.cubin: kernel.cu tone.cuh
	$(NVCC) $(NVCCFLAGS) -rdc=true -cubin $< -o $@

main.o: main.cpp driver.h lab.h module.cubin
	$(CXX) $(CXXFLAGS) -c $< -o $@

app: main.o
	$(CXX) $^ $(LDFLAGS) -lcudart -ldl -o $@
