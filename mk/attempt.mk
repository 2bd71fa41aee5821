# Inside an attempt, such as work/08-missing-rdc, the course's commands work too.
# There `make check`, `hint`, `reset` and `watch` need no number.

this_folder := $(lastword $(path_words))
unnumbered := $(filter check hint reset watch,$(MAKECMDGOALS))
forwarded := $(filter next list shell mystery $(addsuffix -%,try check hint reset watch case),$(MAKECMDGOALS))
at_the_top = @$(MAKE) -C $(ROOT) $1 LAB_WORK=$(call quote,$(subst $$,$$$$,$(CURDIR))/..)

known := $(wildcard $(ROOT)/cases/$(this_folder)/exercise.md)$(filter build-% mystery-%,$(this_folder))
ifneq ($(if $(findstring .attempt-,$(this_folder)),,$(known)),)
  .PHONY: $(unnumbered) $(forwarded)
  $(unnumbered): ; $(call at_the_top,$@-$(this_folder))
  $(forwarded): ; $(call at_the_top,$@)
else ifneq ($(and $(unnumbered)$(forwarded),$(findstring .attempt-,$(this_folder))),)
  $(error this attempt was put aside; the current one is in ../$(basename $(this_folder)))
endif
