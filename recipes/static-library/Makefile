# A static library of device functions, and a program whose kernel calls them.
include archs.mk
NVCC ?= nvcc
# With -fPIC, the archive can go into a shared library as well as into a program.
NVCCFLAGS = -std=c++17 -O2 -Xcompiler -fPIC
PREFIX = /usr/local

# nvcc runs the one device link here, and then the host link.
app: main.o libgeometry.a
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) $^ -o $@

# Relocatable objects only: no device-link object goes into the archive.
libgeometry.a: geometry.o
	rm -f $@
	$(AR) rcs $@ $^

%.o: %.cu .archs
	$(NVCC) $(NVCCFLAGS) $(ARCH_FLAGS) -MMD -MP -dc $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include main.d geometry.d

.PHONY: install clean
install: libgeometry.a
	install -D -m 644 libgeometry.a "$(DESTDIR)$(PREFIX)/lib/libgeometry.a"
	install -D -m 644 geometry.cuh "$(DESTDIR)$(PREFIX)/include/geometry.cuh"

clean:
	rm -f app main.[od] geometry.[od] libgeometry.a .archs
