# For a Makefile that writes $(O)/ before each product, as stored attempts do.
# Such a Makefile builds straight into O. It may name no headers and never remove
# an old archive, so an edit of it or of a header removes what it built.

prefixed := yes
unnamed_inputs := $(makefile) \
  $(wildcard $(foreach folder,. $(shared_sources),$(folder)/*.h $(folder)/*.cuh) $(ROOT)/include/lab.h)
override CMAKEFLAGS += -DSRC="$$PWD/$(shared_sources)" -DLAB_INCLUDE="$$PWD/$(ROOT)/include"
ifeq ($(abspath $(O))$(wildcard CMakeLists.txt),$(CURDIR)CMakeLists.txt)
  $(error with O=$(O), CMake would write its own Makefile over this one)
endif

# A copy, which has lab.h, builds into a folder of the runner's own.
builds := $(filter-out clean,$(or $(MAKECMDGOALS),all))
ifneq ($(if $(DRY_RUN)$(wildcard lab.h),,$(and $(builds),$(elsewhere))),)
  folder := $(O:./%=%)/
  names := $(patsubst $(folder)%,%,$(filter $(folder)%,$(call targets,$(O))))
  refusal := $(shell $(call claim,$(names) $(if $(wildcard CMakeLists.txt),CMakeCache.txt Makefile)) 2>&1)
  $(if $(refusal),$(error $(refusal:error:=)))
endif
$(if $(DRY_RUN),,$(shell mkdir -p $(call quote,$(O))))
