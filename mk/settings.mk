# Reads the user's choice of tools into LAB_NVCC, LAB_ARCH and so on. Needs ROOT.

DRY_RUN := $(strip $(foreach flag,n q,$(findstring $(flag),$(firstword -$(MAKEFLAGS)))))
MAKEFLAGS += --no-builtin-rules --no-print-directory
.SUFFIXES:

PYTHON ?= python3
SETTINGS := NVCC CUDA ARCH CXX CMAKE LINKER

quote = '$(subst ','\'',$1)'
# The same, for a path that will be printed: quotes only if it needs them.
quoted = $(if $(shell printf %s $(call quote,$1) | tr -d '[:alnum:]/.+_-' | tr -c '' x),$(call quote,$1),$1)
on_command_line = $(filter command,$(origin $1))
# Some shells leave the tilde in NAME=~/x as it is. $(wildcard) knows the home folders.
tilde = $(firstword $(subst /, ,$(filter ~%,$(firstword $1))))
home_expanded = $(if $(wildcard $(tilde)),$(wildcard $(tilde))$(patsubst $(tilde)%,%,$1),$1)

# The command line wins, then an outer make of ours, then $2. Other software
# sets CUDA, ARCH and CXX in the environment for its own ends, so $2 admits
# only the values that can be meant for this project.
setting = $(if $(call on_command_line,$1),$($1),$(or $(LAB_$1),$2))
export LAB_NVCC := $(call setting,NVCC,$(NVCC))
export LAB_CUDA := $(call setting,CUDA,$(filter 12.% 13.%,$(CUDA)))
export LAB_ARCH := $(call setting,ARCH,$(filter sm_%,$(ARCH)))
export LAB_CXX := $(call setting,CXX,)
export LAB_CMAKE := $(call setting,CMAKE,)
export LAB_LINKER := $(call setting,LINKER,)

ifneq ($(call on_command_line,NVCC),)
  ifneq ($(call on_command_line,CUDA),)
    $(error NVCC and CUDA each choose a toolkit; give only one of them)
  endif
  LAB_CUDA :=
endif

override PYTHON := $(call home_expanded,$(PYTHON))
LAB := $(call quote,$(PYTHON)) $(ROOT)/scripts/lab

# $(call ask_lab,COMMAND,ADVICE): what scripts/lab prints. An exported case has
# no scripts/lab, and gives the advice.
ask_lab = $(if $(wildcard $(ROOT)/scripts/lab),,$(error $2))$(or $(shell \
  $(foreach name,$(SETTINGS) CONFIG,LAB_$(name)=$(call quote,$(LAB_$(name)))) \
  $(LAB) $1),$(error the tools are not ready; see the line above))
