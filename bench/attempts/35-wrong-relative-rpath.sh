#!/usr/bin/env bash
# The student added an rpath of ./lib, which builds but is wrong because the program then starts only from its own folder.
set -euo pipefail

sed -i 's|-Llib -lsmooth|-Llib -Wl,-rpath,./lib -lsmooth|' Makefile
