include ../../../common.mk

BESIDE := -Wl,-rpath,'$$ORIGIN'

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@

stock.o: stock.cuh shop.h
deliveries.o sales.o: stock.cuh shop.h lab.h

main.o: main.cpp shop.h lab.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

libstock.a: stock.o
	rm -f $@
	$(AR) rcs $@ $^

deliveries.dlink.o sales.dlink.o: %.dlink.o: %.o libstock.a
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

# Without -Bsymbolic, a launch fails with "invalid resource handle".
libdeliveries.so libsales.so: lib%.so: %.o %.dlink.o libstock.a
	$(CXX) -shared -Wl,-Bsymbolic $^ $(LDFLAGS) -lcudart -o $@

app: main.o libdeliveries.so libsales.so
	$(CXX) $^ $(BESIDE) $(LDFLAGS) -lcudart -o $@
