# What the hints of the first two stages say, as a learner might write it.
LIBRARIES = render bvh materials sampling geometry
objects = $(patsubst src/%,build/%.o,$(wildcard $(foreach f,$1,src/$f/*.cu src/$f/*.cpp)))

build/%.o: src/%
	@mkdir -p $(@D)
	nvcc -std=c++17 -Isrc -arch=$(ARCH) -dc $< -o $@
