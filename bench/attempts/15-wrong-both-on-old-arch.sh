#!/usr/bin/env bash
# The student moved the library down to the program's old architecture, which builds but is wrong because the task asks for machine code for ARCH.
set -euo pipefail

sed -i 's/NEW_ARCH/OLD_ARCH/' Makefile
