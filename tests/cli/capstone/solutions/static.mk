include common.mk

app: $(call objects,program) $(LIBRARIES:%=lib%.a)
	nvcc -arch=$(ARCH) $^ -ldl -lpthread -o $@

$(foreach name,$(LIBRARIES),$(eval lib$(name).a: $(call objects,$(name))))
lib%.a:
	ar rcs $@ $^
