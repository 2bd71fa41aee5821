sources += src/su2/algebra.cu
sources += src/su2/plaquette.cu
