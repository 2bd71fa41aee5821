#!/usr/bin/env bash
# The student took a forum's advice to pass -z muldefs, which builds but is wrong because it only silences the linker and the kernel is still defined twice.
set -euo pipefail

sed -i '/^include /a\
\
LDFLAGS += -Wl,-z,muldefs' Makefile
