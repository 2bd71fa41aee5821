#!/usr/bin/env bash
# The student took the device link out of the archive but did not add the library to the other one, which is wrong because filters.o is never device-linked and the link fails.
set -euo pipefail

sed -i -e '/^filters_dlink.o:/,+2d' -e 's/ filters_dlink.o//' Makefile
