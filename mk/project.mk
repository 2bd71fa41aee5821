# Read by the GNUmakefile of a copy of the capstone in work/. It passes the course's
# commands on to the checkout, and leaves every other goal to the project's own build.
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
path_words := $(subst /, ,$(CURDIR))
include $(ROOT)/mk/attempt.mk
for_the_course := $(strip $(unnumbered) $(forwarded))

ifneq ($(for_the_course),)
  include $(ROOT)/mk/settings.mk
else ifeq ($(wildcard Makefile),)
  ifeq ($(wildcard CMakeLists.txt),)
    $(error there is no Makefile or CMakeLists.txt here yet)
  endif
  $(error this project builds with `cmake -B build && cmake --build build -j`)
endif
