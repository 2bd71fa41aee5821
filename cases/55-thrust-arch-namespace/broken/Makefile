include ../../../common.mk

rotate.o: rotate.cu rotate.h lab.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

main.o: main.cpp rotate.h lab.h
	$(CXX) $(CXXFLAGS) -isystem $(CUDA_INCLUDE)/cccl -c $< -o $@

app: main.o rotate.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@
