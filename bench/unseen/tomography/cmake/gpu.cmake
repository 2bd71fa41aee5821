set(TOMO_GPU "90" CACHE STRING "The compute capability of the scanner's GPU")
set(CMAKE_CUDA_ARCHITECTURES ${TOMO_GPU}-real)
