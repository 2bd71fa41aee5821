# Builds the program app, its five libraries and its plugin.
#
#   make               builds, in build/
#   make run           builds, and renders build/picture.png
#   make ARCH=sm_86    builds for that GPU, and not for this machine's
#
# The file that LAYOUT names has the rules for the libraries and the program.
LAYOUT = static
B = build

NVCC ?= nvcc
# nvcc says where its toolkit is. The last -I and the last -L are the ones.
toolkit = $(shell $(NVCC) --dryrun -c any.cu 2>&1 | sed -n 's/.* $1=.*$2\([^"]*\).*/\1/p')
CUDA_INCLUDE := $(call toolkit,INCLUDES,-I)
CUDA_LIB := $(call toolkit,LIBRARIES,-L)
gpu := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | tr -d . | grep -Exm1 '[0-9]+')
ARCH := $(or $(filter sm_%,$(ARCH)),$(gpu:%=sm_%),sm_90)

COMMON_FLAGS = -std=c++17 -O2 -Isrc -MMD -MP
CXXFLAGS = $(COMMON_FLAGS) -Wall -fPIC -isystem "$(CUDA_INCLUDE)"
NVCCFLAGS = $(COMMON_FLAGS) -arch=$(ARCH) -rdc=true -Xcompiler -fPIC
DLINK_FLAGS = -arch=$(ARCH) -Xcompiler -fPIC
LDFLAGS = -pthread -L"$(CUDA_LIB)" -Wl,-rpath,"$(CUDA_LIB)"
RUNTIME = -lcudadevrt -lcudart

GEOMETRY = $B/geometry/box.o $B/geometry/camera.o $B/geometry/object.o $B/geometry/shapes.o
SAMPLING = $B/sampling/counter.o $B/sampling/sampler.o $B/sampling/strides.o
MATERIALS = $B/materials/material.o $B/materials/palette.o
BVH = $B/bvh/build.o $B/bvh/walk.o
RENDER = $B/render/dispatch.o $B/render/job.o $B/render/passes.o $B/render/render.o
FILTER = $B/filter/effects.o $B/filter/filter.o
PROGRAM = $B/program/main.o $B/program/options.o $B/program/picture.o $B/program/plugin.o $B/program/png.o $B/program/scene.o

.DELETE_ON_ERROR:
.PHONY: all run clean
all: $B/app $B/libfilter.so

include layouts/$(LAYOUT).mk

$B/filter.dlink.o: $(FILTER)
	$(NVCC) $(DLINK_FLAGS) -dlink $^ -o $@

$B/libfilter.so: $(FILTER) $B/filter.dlink.o
	$(CXX) $(LDFLAGS) -shared $^ -lcudart -o $@

# A change of flags must rebuild too.
BUILD_FILES = Makefile layouts/$(LAYOUT).mk

$B/%.o: src/%.cu $(BUILD_FILES)
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) -c $< -o $@

$B/%.o: src/%.cpp $(BUILD_FILES)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) -c $< -o $@

# The status 77 means that there is no GPU, and the host has made the picture.
run: all
	cd $B && { ./app $(ARGS) || test $$? = 77; }

clean:
	rm -rf build

-include $(wildcard $B/*/*.d)
