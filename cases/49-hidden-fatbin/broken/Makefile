include ../../../common.mk

# The library exports only what color.cuh marks.
color.o: color.cu color.cuh
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC,-fvisibility=hidden -dc $< -o $@

libcolor.so: color.o
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

main.o: main.cu color.cuh lab.h
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

dlink.o: main.o color.o
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

app: main.o dlink.o libcolor.so
	$(CXX) $^ -Wl,-rpath,'$$ORIGIN' $(LDFLAGS) -lcudart -o $@
