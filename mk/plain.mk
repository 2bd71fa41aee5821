# Read after reusing.mk when `make check-N` builds an attempt once more, without what
# was added for debugging. Only then can its device code be compared with a known fix's.
export PATH := $(CURDIR)/$(ROOT)/mk/plain:$(PATH)
export CMAKE_CUDA_COMPILER_LAUNCHER := $(CURDIR)/$(ROOT)/mk/plain/undebugged
