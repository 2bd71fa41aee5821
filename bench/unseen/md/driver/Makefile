TOP = ..
include $(TOP)/Make.inc

OBJS = md.o energy.o

md.x: $(OBJS) $(TOP)/kernel/libmdkernel.a
	$(CUDAC) $(CUDA_ARCH) -o $@ $(OBJS) -L$(TOP)/kernel -lmdkernel

clean:
	-rm -f *.o md.x
