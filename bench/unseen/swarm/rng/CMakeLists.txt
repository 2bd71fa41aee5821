ADD_LIBRARY(rng STATIC xorshift.cu)
