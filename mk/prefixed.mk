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
$(if $(DRY_RUN),,$(shell mkdir -p $(call quote,$(O))))
