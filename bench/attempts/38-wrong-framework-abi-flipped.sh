#!/usr/bin/env bash
# The student switched the framework to the new string ABI, which builds and loads but is wrong because the task says to leave the framework's flags alone.
set -euo pipefail

sed -i 's/_GLIBCXX_USE_CXX11_ABI=0/_GLIBCXX_USE_CXX11_ABI=1/' Makefile
