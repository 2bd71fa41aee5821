# Chooses the GPUs to build for, and sets ARCH_FLAGS for nvcc.
#
#   make ARCHS="80 90"    machine code and PTX for each
#   make ARCH=sm_86       the same, for one
#
# The words are CMake's: 80-real is machine code alone, 90-virtual is PTX alone,
# and all-major, all or native may stand in place of a list.
DEFAULT_ARCHS ?= all-major

# Many systems export ARCH=x86_64, so an exported ARCH must name a GPU to count.
ifeq ($(origin ARCH),command line)
  ARCHS ?= $(ARCH)
endif
ARCHS ?= $(or $(CUDAARCHS),$(filter sm_% compute_% all all-major native,$(ARCH)),$(DEFAULT_ARCHS))

arch_words = $(patsubst compute_%,%-virtual,$(patsubst sm_%,%,$(subst ;, ,$(ARCHS))))
NAMED_ARCHS = $(filter all all-major native,$(arch_words))
REAL_ARCHS = $(patsubst %-real,%,$(filter-out %-virtual $(NAMED_ARCHS),$(arch_words)))
VIRTUAL_ARCHS = $(patsubst %-virtual,%,$(filter-out %-real $(NAMED_ARCHS),$(arch_words)))

ARCH_FLAGS = $(strip $(NAMED_ARCHS:%=-arch=%) \
  $(foreach a,$(REAL_ARCHS),-gencode arch=compute_$a,code=sm_$a) \
  $(foreach a,$(VIRTUAL_ARCHS),-gencode arch=compute_$a,code=compute_$a))

# Objects depend on this record of the choice, so another choice rebuilds them.
ifneq ($(shell cat .archs 2>/dev/null),$(ARCH_FLAGS))
  .PHONY: .archs
endif
.archs:
	@echo '$(ARCH_FLAGS)' > $@
