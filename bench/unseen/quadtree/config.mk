# Change these to fit your system.
PREFIX = /usr/local
CUDA = /usr/local/cuda
GPU = sm_80

NVCC = nvcc
NVFLAGS = -arch=${GPU} -O2 -rdc=true
CXXFLAGS = -O2
LIBS = -L${CUDA}/lib64 -lcudadevrt -lcudart
