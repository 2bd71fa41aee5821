# The static layout, with device link-time optimisation. The objects hold the
# compiler's intermediate code, and the device link makes machine code of it all.
include layouts/static.mk

NVCCFLAGS += -dlto
DLINK_FLAGS += -dlto
