include ../../../common.mk

races.o scores.o: %.o: %.cu ranking.h
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -c $< -o $@

libraces.so libscores.so: lib%.so: %.o
	$(NVCC) $(NVCCFLAGS) -shared -Xlinker -Bsymbolic $^ -o $@

main.o: main.cpp ranking.h lab.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

app: main.o libraces.so libscores.so
	$(CXX) $< -L. -lraces -lscores -Wl,-rpath,'$$ORIGIN' $(LDFLAGS) -lcudart -o $@
