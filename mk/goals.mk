# Where `make` builds, when it starts again, and what `make clean` removes.

.PHONY: all clean remove-products release-products FORCE
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

# O is the folder for what is built. For cases/05-prelinked-archive/broken it is
# build/05-prelinked-archive/broken.
path_words := $(subst /, ,$(CURDIR))
O := $(ROOT)/build/$(word $(words $(path_words)),- $(path_words))/$(lastword $(path_words))
ifneq ($(filter ~%,$(O)),)
  override O := $(call home_expanded,$(O))
  $(if $(filter ~%,$(O)),$(error O=$(O) starts with a home folder that does not exist))
endif
ifneq ($(words $(O)),1)
  $(error O must be one folder, with no space in its name)
endif
# An attempt's GNUmakefile only includes its Makefile.
makefile := $(firstword $(filter Makefile,$(MAKEFILE_LIST)) $(MAKEFILE_LIST))
# A case's two variants share its src/. An attempt has all its files in its own folder.
shared_sources := $(if $(filter broken fixed,$(lastword $(path_words))),$(wildcard ../src))

# A dry run of `make -t` names the files that the Makefile's rules make, with O=$1.
targets = $(shell MAKEFLAGS= make -f $(makefile) -Bnt O=$(call quote,$1) all | sed -n 's/^touch //p')

# Outside build/, O may hold someone's files. $(call claim,NAMES) is a command that
# fails if one of them is in the way of a product.
elsewhere = $(if $(filter $(ROOT)/build/%,$(O)),,$(shell [ $(call quote,$(O)) -ef . ] || echo yes))
claim = $(if $(elsewhere),$(ROOT)/mk/claim-products $(call quote,$(O)) \
  $(foreach name,$(sort $(filter-out .compilers .linker,$1)),$(call quote,$(name))),:)

ifneq ($(findstring $$(O)/app,$(file <$(makefile))),)
  include $(ROOT)/mk/prefixed.mk
else ifneq ($(wildcard lab.h),)
  # A copy has all its files, lab.h among them, and builds where it is.
  O := .
endif

ifeq ($(wildcard lab.h),)
  VPATH := $(shared_sources) $(ROOT)/include
  COMMONFLAGS += $(addprefix -I,. $(VPATH))
endif

# `here` is where this run of make puts its products.
here := $(if $(prefixed),$(O),.)
claimed = $(file <$(O)/.products)
ifeq ($(here),$(O))
  all: $(O)/.compilers $(O)/.linker $(O)/app
  clean: release-products
  release-products: remove-products ; $(if $(claimed),@$(ROOT)/mk/claim-products $(call quote,$(O)))
  remove-products: ; $(remove_products)
else ifdef DRY_RUN
  # Nothing may be copied, so the rules are shown as they stand.
  VPATH += $(O)
  all: app
  clean: ; make -C $(call quoted,$(O)) clean
else
  # The sources are copied to O and built there, so the rules need no folders.
  in_copy = +@$(call claim,$(if $(elsewhere),$(call targets,.) $(if $(wildcard CMakeLists.txt),build))) && \
    $(ROOT)/mk/copy-sources . $(call quote,$(O)) && $(MAKE) -C $(call quote,$(O)) O=.
  all: ; $(in_copy) all
  $(O)/%: FORCE ; $(in_copy) $*
  clean: ; @[ ! -e $(call quote,$(O))/.compilers ] || $(MAKE) -C $(call quote,$(O)) O=. release-products
endif

# Two stamps record the tools. If they change, or the Makefile does, what was
# built is out of date.
stamps := $(if $(DRY_RUN),$(O),$(here))
compilers := $(shell { $(nvcc) --version; $(cxx) --version; echo $(nvcc) $(cxx) $(CUDA_LIB) $(ARCH); \
  $(if $(prefixed),cat $(unnamed_inputs);) } 2>&1 | cksum)
linker := ld.$(LAB_LINKER)
other_compilers := $(filter-out $(file <$(stamps)/.compilers),$(compilers))
other_linker := $(filter-out $(file <$(stamps)/.linker),$(linker))
$(stamps)/.compilers: $(if $(other_compilers),FORCE)
	@$(if $(prefixed),$(remove_products);) echo $(compilers) >$@
$(stamps)/.linker: $(if $(other_linker),FORCE)
	@echo $(linker) >$@

built = $(patsubst $(stamps)/%,$(here)/%,$(wildcard $(addprefix $(stamps)/,$1)))
$(call built,*.o *.a *.cubin *.ptx *.fatbin): .EXTRA_PREREQS := $(makefile) $(stamps)/.compilers
$(call built,app *.so *.so.* */*.so */*.so.*): .EXTRA_PREREQS := $(makefile) $(stamps)/.compilers $(stamps)/.linker
# Make before 4.3 has no .EXTRA_PREREQS, so there other tools rebuild everything.
ifeq ($(filter extra-prereqs,$(.FEATURES))$(here),$(O))
  MAKEFLAGS += $(if $(other_compilers)$(other_linker),-B)
endif

# Of the Makefile's targets only binaries go, and only from a folder where it has
# built. Where products are claimed, no other file goes.
binaries = $(filter app %/app %.o %.a %.so %.so.1 %.so.2 %.cubin %.ptx %.fatbin,$(call targets,$(O)))
products = $(filter $(if $(wildcard $(O)/.products),$(claimed) $(addprefix %/,$(claimed)),%),$(binaries))
remove_products = $(if $(if $(DRY_RUN),,$(wildcard $(O)/.compilers $(O)/.tools-*)),rm -f $(products),:)

-include $(ROOT)/mk/attempt.mk
