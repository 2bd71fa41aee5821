#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

sm=${SM:-86}
cuda=${CUDA_HOME:-/usr/local/cuda}
gpu=("-arch=sm_$sm")
compile=(-O2 -I. -dc)

rm -rf out
mkdir -p out/shapes

echo "Building the shapes"
for source in shapes/*.cu; do
  nvcc "${gpu[@]}" "${compile[@]}" "$source" -o "out/${source%.cu}.o"
done
ar rcs out/libshapes.a out/shapes/*.o

echo "Building the viewer"
nvcc "${gpu[@]}" "${compile[@]}" render/march.cu -o out/march.o
nvcc "${gpu[@]}" -dlink out/march.o out/libshapes.a -o out/linked.o
g++ -O2 render/viewer.cpp out/march.o out/linked.o out/libshapes.a \
  -L"$cuda/lib64" -lcudart -o out/viewer
