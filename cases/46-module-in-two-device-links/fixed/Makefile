include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@

serial.o: serial.cuh
orders.o refunds.o: serial.cuh documents.h lab.h

main.o: main.cpp documents.h lab.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

dlink.o: orders.o refunds.o serial.o
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

liborders.so librefunds.so libserial.so: lib%.so: %.o
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

app: main.o dlink.o liborders.so librefunds.so libserial.so
	$(CXX) $^ -Wl,-rpath,'$$ORIGIN' $(LDFLAGS) -lcudart -o $@
