# A layout for capstone/Makefile, against which the others are measured: the CUDA
# sources of the five libraries, joined into one file and compiled without -rdc.
SOURCES = $(filter-out src/filter/% src/render/dispatch.cu,$(wildcard src/*/*.cu))

$B/app: $(PROGRAM) $B/render/render.o $B/whole/whole.o
	$(CXX) $(LDFLAGS) $^ -lcudart -ldl -o $@

$B/whole/whole.o: $B/whole/whole.cu
	$(NVCC) $(COMMON_FLAGS) -arch=$(ARCH) -diag-suppress 20044 -c $< -o $@

# Without -rdc, the extern declaration of a __constant__ table is its definition
# (warning 20044), so the other one is left out.
$B/whole/whole.cu: $(SOURCES) ../bench/capstone/dispatch.cu
	@mkdir -p $(@D)
	grep -hv '^__constant__' $^ >$@
