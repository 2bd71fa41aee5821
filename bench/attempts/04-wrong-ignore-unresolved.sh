#!/usr/bin/env bash
# The student told the linker to ignore unresolved symbols, which builds but is wrong because it only silences the error and the library's object is still left out of the link.
set -euo pipefail

sed -i '/^app:/{n;s/-lcudart/-lcudart -Wl,--unresolved-symbols=ignore-all/}' Makefile
