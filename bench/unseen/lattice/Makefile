# One make reads every module's list of sources.
modules := su2 update
gpu_arch ?= sm_89
cuda_dir ?= /usr/local/cuda
O := _build

sources :=
include $(modules:%=src/%/module.mk)
objects := $(sources:src/%.cu=$(O)/%.o)

.PHONY: all clean
all: $(O)/lattice

include mk/rules.mk

clean: ; rm -rf $(O)
