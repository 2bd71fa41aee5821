MODE ?= release
SMVER ?= 90
builddir = build-$(MODE)

nvflags := -std=c++17
ifeq "$(MODE)" "release"
  nvflags += -O3
  codegen := -gencode arch=compute_$(SMVER),code=lto_$(SMVER)
  linkgen := -arch=sm_$(SMVER) -dlto
else ifeq "$(MODE)" "debug"
  nvflags += -G
  codegen := -arch=sm_$(SMVER)
  linkgen := -arch=sm_$(SMVER)
else
  $(error MODE is release or debug)
endif

objects := $(addprefix $(builddir)/,pricer.o paths.o payoff.o)

$(builddir)/pricer: $(objects)
	nvcc $(linkgen) $^ -o $@

$(builddir)/paths.o: nvflags += -DPATHS=4096

$(builddir)/%.o: %.cu | $(builddir)/
	nvcc $(nvflags) $(codegen) -dc $< -o $@

$(builddir)/%.o: %.cpp | $(builddir)/
	$(COMPILE.cpp) $< -o $@

%/:
	mkdir -p $@

.PRECIOUS: %/
