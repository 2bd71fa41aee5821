# A diamond of shared libraries over one device variable, with one device link in
# each process: in the program `app`, or in the last library, libsums.so.
include archs.mk
NVCC ?= nvcc
NVCCFLAGS = -std=c++17 -O2
CXXFLAGS ?= -O2
PREFIX = /usr/local

# The device link registers every library's kernels with one runtime, so all must
# use the shared one. Its folder is nvcc's last -L.
CUDA_LIB = $(shell $(NVCC) --dryrun any.o 2>&1 | sed -n 's/.* LIBRARIES=.*-L\([^"]*\).*/\1/p')
RUNTIME = -L"$(CUDA_LIB)" -Wl,-rpath,"$(CUDA_LIB)" -lcudadevrt -lcudart
CUDA_FLAGS = $(NVCCFLAGS) $(ARCH_FLAGS) -Xcompiler -fPIC
LINK = $(CXX) $(LDFLAGS) -Wl,-rpath,'$$ORIGIN'

NAMES = counter squares cubes
LIBRARIES = $(NAMES:%=lib%.so)
ARCHIVES = $(NAMES:%=lib%_device.a)

.PHONY: all install clean
all: app client

app: main.o app.dlink.o $(LIBRARIES)
	$(LINK) $^ $(RUNTIME) -o $@

client: client.cpp libsums.so
	$(LINK) -std=c++17 $(CXXFLAGS) -MMD -MP $< libsums.so -o $@

libsums.so: sums.o sums.dlink.o $(LIBRARIES)
	$(LINK) -shared -Wl,-soname,$@,-z,defs $^ $(RUNTIME) -o $@

# nvlink reads nothing from a .so, so each library has an archive of the same objects.
app.dlink.o: main.o $(ARCHIVES)
sums.dlink.o: $(ARCHIVES)
app.dlink.o sums.dlink.o:
	$(NVCC) $(CUDA_FLAGS) -dlink $^ -o $@

libcounter.so libcounter_device.a: counter.o
libsquares.so libsquares_device.a: squares.o
libcubes.so libcubes_device.a: cubes.o
libsquares.so libcubes.so: libcounter.so

# g++ links these, so they get no device link. Each is left with an undefined
# __cudaRegisterLinkedBinary_ function, which rules out -z defs.
$(LIBRARIES):
	$(LINK) -shared -Wl,-soname,$@ $^ $(RUNTIME) -o $@

$(ARCHIVES):
	rm -f $@
	$(AR) rcs $@ $^

%.o: %.cu .archs
	$(NVCC) $(CUDA_FLAGS) -MMD -MP -dc $< -o $@

sums.o: sums.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) -fPIC -MMD -MP -c $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include $(NAMES:%=%.d) main.d sums.d client.d

install: libsums.so $(LIBRARIES) $(ARCHIVES)
	install -D -m 755 -t "$(DESTDIR)$(PREFIX)/lib" libsums.so $(LIBRARIES)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib" $(ARCHIVES)
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/include" sums.h $(NAMES:%=%.h)

clean:
	rm -f app client libsums.so $(LIBRARIES) $(ARCHIVES) $(NAMES:%=%.[od]) \
	  client.d main.[od] sums.[od] app.dlink.o sums.dlink.o .archs
