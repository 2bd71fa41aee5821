include config.mk

ifeq ($(V),1)
Q =
say = @:
else
Q = @
say = @printf '  %-6s %s\n'
MAKEFLAGS += --no-print-directory
endif

GPUOBJ = split.o bounds.o

quadtree: main.o ${GPUOBJ} devlink.o
	${say} LD $@
	${Q}${CXX} -o $@ main.o ${GPUOBJ} devlink.o \
		${LIBS}

devlink.o: ${GPUOBJ}
	${say} DLINK $@
	${Q}${NVCC} -arch=${GPU} -dlink -o $@ ${GPUOBJ}

%.o: %.cu config.mk
	${say} NVCC $<
	${Q}${NVCC} ${NVFLAGS} -c $<

%.o: %.cpp config.mk
	${say} CXX $<
	${Q}${CXX} ${CXXFLAGS} -c $<

clean:
	${Q}rm -f quadtree *.o

.PHONY: clean
