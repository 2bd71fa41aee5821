include ../../../common.mk

%.o: %.cu
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dc $< -o $@

main.o: postage.cuh lab.h
postage.o: postage.cuh

# The library comes in two forms, because a device link cannot read a .so.
libpostage.so: postage.o
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

libpostage_static.a: postage.o
	rm -f $@
	$(AR) rcs $@ $^

# The program loads the library when it starts. So the library must exist, but
# a new one is no reason to link again, and that is what | tells make.
dlink.o: main.o | libpostage_static.a
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ $| -o $@

app: main.o dlink.o | libpostage.so
	$(CXX) $^ $| -Wl,-rpath,'$$ORIGIN' $(LDFLAGS) -lcudart -o $@
