include ../../../common.mk

BESIDE := -Wl,-rpath,'$$ORIGIN'

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@

stock.o: stock.cuh shop.h
deliveries.o sales.o: stock.cuh shop.h lab.h

main.o: main.cpp shop.h lab.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

dlink.o: deliveries.o sales.o stock.o
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

libdeliveries.so libsales.so libstock.so: lib%.so: %.o
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

# The last library holds the one device link, and loads the other three.
libshop.so: dlink.o libdeliveries.so libsales.so libstock.so
	$(CXX) -shared $^ $(BESIDE) $(LDFLAGS) -lcudart -o $@

# main.o calls nothing in libshop.so, so the linker must be told to keep it.
app: main.o libshop.so libdeliveries.so libsales.so
	$(CXX) -Wl,--no-as-needed $^ $(BESIDE) $(LDFLAGS) -lcudart -o $@
