GPU=1
DEBUG=0

ARCH= -gencode arch=compute_75,code=[sm_75,compute_75]

VPATH=./src/:./examples
SLIB=libtinynet.so
ALIB=libtinynet.a
EXEC=tinynet
OBJDIR=./obj/

CPP=g++
NVCC=nvcc
OPTS=-O3
LDFLAGS= -lm -pthread
COMMON= -Isrc/
CFLAGS=-Wall -fPIC

ifeq ($(DEBUG), 1)
OPTS=-O0 -g
endif

CFLAGS+=$(OPTS)

OBJ=network.o
ifeq ($(GPU), 1)
COMMON+= -DGPU
LDFLAGS+= -L/usr/local/cuda/lib64 -lcudart
OBJ+=activation_kernels.o dropout_kernels.o
endif

OBJS = $(addprefix $(OBJDIR), $(OBJ))

all: obj $(ALIB) $(EXEC)

$(EXEC): $(OBJDIR)tinynet.o $(ALIB)
	$(CPP) $(COMMON) $(CFLAGS) $^ -o $@ $(LDFLAGS)

$(ALIB): $(OBJS)
	ar rcs $@ $^

$(SLIB): $(OBJS)
	$(CPP) $(CFLAGS) -shared $^ -o $@ $(LDFLAGS)

$(OBJDIR)%.o: %.cpp
	$(CPP) $(COMMON) $(CFLAGS) -c $< -o $@

$(OBJDIR)%.o: %.cu
	$(NVCC) $(ARCH) $(COMMON) --compiler-options "$(CFLAGS)" -c $< -o $@

obj:
	mkdir -p obj

.PHONY: clean
clean:
	rm -rf $(OBJDIR) $(SLIB) $(ALIB) $(EXEC)
