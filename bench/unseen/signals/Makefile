B       := out
GPUARCH := sm_80
NVCC    := nvcc -arch=$(GPUARCH)
CUFLAGS := -I. -dc -maxrregcount=32

LIBRARIES := dsp fir
PROGRAMS  := lowpass taper

lowpass_LIBS  := fir dsp
lowpass_FLAGS := -lineinfo
taper_LIBS    := dsp

.DEFAULT_GOAL := lowpass

# The arguments are a source, and the library or program that it belongs to.
define object
$(B)/$(1:.cu=.o): $(1)
	@mkdir -p $$(dir $$@)
	$$(NVCC) $$(CUFLAGS) $$($(2)_FLAGS) -o $$@ $$<
endef

define library
$(foreach s,$(wildcard $(1)/*.cu),$(eval $(call object,$(s),$(1))))
$(B)/lib$(1).a: $(patsubst %.cu,$(B)/%.o,$(wildcard $(1)/*.cu))
	$$(AR) rcs $$@ $$^
endef

define program
$(eval $(call object,tools/$(1).cu,$(1)))
$(1): $(B)/tools/$(1).o $($(1)_LIBS:%=$(B)/lib%.a)
	$$(NVCC) -o $$@ $$< -L$(B) $(addprefix -l,$($(1)_LIBS))
endef

$(foreach l,$(LIBRARIES),$(eval $(call library,$(l))))
$(foreach p,$(PROGRAMS),$(eval $(call program,$(p))))

clean:
	rm -rf $(B) $(PROGRAMS)
