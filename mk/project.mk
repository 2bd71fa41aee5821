# Read by the GNUmakefile of a copy of the capstone in work/. It passes the course's
# commands on to the checkout, and leaves every other goal to the project's own build.
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))..
for_the_course := $(filter check hint reset watch next list shell mystery \
  $(addsuffix -%,try check hint reset watch case),$(MAKECMDGOALS))

ifneq ($(for_the_course),)
  include $(ROOT)/mk/settings.mk
  path_words := $(subst /, ,$(CURDIR))
  include $(ROOT)/mk/attempt.mk
else ifeq ($(wildcard Makefile),)
  ifeq ($(wildcard CMakeLists.txt),)
    $(error there is no Makefile or CMakeLists.txt here yet)
  endif
  $(error this project builds with `cmake -B build && cmake --build build -j`)
endif
