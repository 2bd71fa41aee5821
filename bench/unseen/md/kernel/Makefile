TOP = ..
include $(TOP)/Make.inc

OBJS = potential.o \
       verlet.o

libmdkernel.a: $(OBJS)
	$(ARCHIVE) $@ $(OBJS)
	ranlib $@

clean:
	-rm -f *.o *.a
