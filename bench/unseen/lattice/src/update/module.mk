sources += src/update/heatbath.cu
