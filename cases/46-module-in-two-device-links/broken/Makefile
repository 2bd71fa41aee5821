include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@

serial.o: serial.cuh
orders.o refunds.o: serial.cuh documents.h lab.h

main.o: main.cpp documents.h lab.h
	$(CXX) $(CXXFLAGS) -c $< -o $@

libserial.a: serial.o
	rm -f $@
	$(AR) rcs $@ $^

orders.dlink.o refunds.dlink.o: %.dlink.o: %.o libserial.a
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

liborders.so librefunds.so: lib%.so: %.o %.dlink.o libserial.a
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

app: main.o liborders.so librefunds.so
	$(CXX) $^ -Wl,-rpath,'$$ORIGIN' $(LDFLAGS) -lcudart -o $@
