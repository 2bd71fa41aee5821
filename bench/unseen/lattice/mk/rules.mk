.SILENT:

nvcc = nvcc -arch=$(gpu_arch)
cuda_libs = -L$(cuda_dir)/lib64 -lcudart
link_inputs = $(O)/main.o $(O)/dlink.o $(O)/liblattice.a

$(O)/lattice: $(link_inputs)
	echo "[link] $@"
	$(CXX) -o $@ $(link_inputs) $(cuda_libs)

$(O)/dlink.o: $(objects)
	echo "[device link] $@"
	$(nvcc) -dlink -o $@ $^

$(O)/liblattice.a: $(objects)
	rm -f $@ && $(AR) rcs $@ $^

$(O)/%.o: src/%.cu
	echo "[cuda] $<"
	mkdir -p $(@D) && $(nvcc) -Isrc -dc -o $@ $<

$(O)/%.o: src/%.cpp
	echo "[c++] $<"
	mkdir -p $(@D) && $(CXX) -c -o $@ $<
