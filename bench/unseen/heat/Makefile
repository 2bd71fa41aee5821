CUDA_HOME ?= /usr/local/cuda
SM        ?= 86

SRC_DIR := src
OBJ_DIR := obj
BIN_DIR := bin

CU_SRCS  := $(wildcard $(SRC_DIR)/*.cu)
CU_OBJS  := $(patsubst $(SRC_DIR)/%.cu,$(OBJ_DIR)/%.cu.o,$(CU_SRCS))
GPU_LINK := $(OBJ_DIR)/gpu_link.o

CPPFLAGS  := -Iinclude -I$(CUDA_HOME)/include -MMD -MP
CXXFLAGS  := -O2 -Wall
NVCCFLAGS := -O2 -arch=sm_$(SM)
LDFLAGS   := -L$(CUDA_HOME)/lib64
LDLIBS    := -lcudart_static -ldl -lrt -lpthread

.PHONY: all tests clean
all: $(BIN_DIR)/heat
tests: $(BIN_DIR)/smoke

$(BIN_DIR)/heat: $(OBJ_DIR)/main.o $(CU_OBJS) $(GPU_LINK)
	@mkdir -p $(@D)
	$(CXX) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(BIN_DIR)/smoke: test/smoke.cpp $(CU_OBJS) $(GPU_LINK)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(GPU_LINK): $(CU_OBJS)
	nvcc $(NVCCFLAGS) --device-link $^ -o $@

$(OBJ_DIR)/%.cu.o: $(SRC_DIR)/%.cu
	@mkdir -p $(@D)
	nvcc $(CPPFLAGS) $(NVCCFLAGS) --device-c $< -o $@

$(OBJ_DIR)/%.o: $(SRC_DIR)/%.cpp
	@mkdir -p $(@D)
	$(CXX) $(CPPFLAGS) $(CXXFLAGS) -c $< -o $@

clean:
	$(RM) -r $(OBJ_DIR) $(BIN_DIR)

-include $(wildcard $(OBJ_DIR)/*.d)
