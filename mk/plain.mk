# Read after reusing.mk when `make check-N` builds an attempt once more, without what
# was added for debugging. Only then can its device code be compared with a known fix's.
export LAB_PLAIN := $(ROOT)/mk/plain
export PATH := $(CURDIR)/$(LAB_PLAIN):$(PATH)
