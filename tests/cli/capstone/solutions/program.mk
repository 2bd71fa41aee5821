include common.mk

app: $(call objects,program $(LIBRARIES))
	nvcc -arch=$(ARCH) $^ -ldl -lpthread -o $@
