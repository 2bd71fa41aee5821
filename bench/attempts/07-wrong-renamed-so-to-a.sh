#!/usr/bin/env bash
# The student renamed the library to .a but still made it with -shared, which is wrong because it is still a shared object that nvlink cannot use.
set -euo pipefail

sed -i 's/libcudautilities\.so/libcudautilities.a/g' Makefile
