#!/usr/bin/env bash
# The student added -rdc=true to NVCCFLAGS and left -g -G on from debugging, which is right because both files are relocatable and nvcc device-links them.
set -euo pipefail

sed -i '/^include /a\
\
NVCCFLAGS += -rdc=true\
NVCCFLAGS += -g -G' Makefile
