# One program, built three ways from the same sources. `make bench` at the top
# of the checkout builds, runs and times all of these.
include ../../common.mk

DEVICE := functions hot_loop nbody bandwidth function_pointer

# The host code is the same for every build.
HOST := $(O)/main.o $(O)/workloads.o

$(O)/%.o: %.cpp
	$(CXX) $(CXXFLAGS) -O2 -c $< -o $@

# Whole-program: the compiler sees every device source at once.
$(O)/all.whole.o: all.cu $(DEVICE:%=%.cu)
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

$(O)/app: $(HOST) $(O)/all.whole.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@

# Relocatable device code: each file is compiled alone, and calls stay calls.
RDC := $(DEVICE:%=$(O)/%.rdc.o)

$(RDC): $(O)/%.rdc.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

$(O)/dlink.rdc.o: $(RDC)
	$(NVCC) $(NVCCFLAGS) -dlink $^ -o $@

$(O)/app-rdc: $(HOST) $(RDC) $(O)/dlink.rdc.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@

# Device LTO: the same steps, but the device link optimises across the files.
LTO := $(DEVICE:%=$(O)/%.lto.o)

$(LTO): $(O)/%.lto.o: %.cu
	$(NVCC) $(NVCCFLAGS) -dlto -dc $< -o $@

$(O)/dlink.lto.o: $(LTO)
	$(NVCC) $(NVCCFLAGS) -dlto -dlink $^ -o $@

$(O)/app-lto: $(HOST) $(LTO) $(O)/dlink.lto.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@

# What the card can do at best.
$(O)/ceilings.o: ceilings.cu
	$(NVCC) $(NVCCFLAGS) -O2 -c $< -o $@

$(O)/ceilings: $(O)/ceilings.o
	$(CXX) $^ $(LDFLAGS) -lcudart -o $@
