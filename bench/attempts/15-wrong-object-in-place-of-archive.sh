#!/usr/bin/env bash
# The student followed the nudge, linked gcd.o in place of the archive and stopped there, which is wrong because the architectures still differ and the link fails.
set -euo pipefail

sed -i 's/^app: main.o libgcd.a/app: main.o gcd.o/' Makefile
