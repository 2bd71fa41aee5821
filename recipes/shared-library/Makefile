# A shared library with a host API. Its users need no CUDA toolkit.
include archs.mk
NVCC ?= nvcc
NVCCFLAGS = -std=c++17 -O2
CXXFLAGS ?= -O2
PREFIX = /usr/local

# Programs record this name. Raise its number when old ones would break.
SONAME = libprimes.so.1
# Hidden kernels cannot be replaced by another library's of the same name.
LIBRARY_FLAGS = $(NVCCFLAGS) $(ARCH_FLAGS) -Xcompiler -fPIC,-fvisibility=hidden

app: main.cpp libprimes.so
	$(CXX) -std=c++17 $(CXXFLAGS) $(LDFLAGS) -MMD -MP $< -L. -lprimes -Wl,-rpath,'$$ORIGIN' -o $@

# The name that -lprimes looks for.
libprimes.so: $(SONAME)
	ln -sf $< $@

# nvcc runs the device link inside the library. -z defs reports a missing symbol
# here, and not when the library is loaded.
$(SONAME): primes.o is_prime.o
	$(NVCC) $(LIBRARY_FLAGS) -shared -Xlinker -soname,$@,-z,defs $^ -o $@

%.o: %.cu .archs
	$(NVCC) $(LIBRARY_FLAGS) -MMD -MP -dc $< -o $@

# -MMD -MP has each compile list the headers that it read, in a .d file.
-include app.d primes.d is_prime.d

.PHONY: install clean
install: $(SONAME)
	install -D -m 755 $(SONAME) "$(DESTDIR)$(PREFIX)/lib/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(PREFIX)/lib/libprimes.so"
	install -D -m 644 primes.h "$(DESTDIR)$(PREFIX)/include/primes.h"

clean:
	rm -f app app.d primes.[od] is_prime.[od] libprimes.so $(SONAME) .archs
