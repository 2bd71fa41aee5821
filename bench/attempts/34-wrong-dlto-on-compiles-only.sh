#!/usr/bin/env bash
# The student added -dlto to the compiles but not to the link, which builds but is wrong because no link-time optimisation runs and the call remains.
set -euo pipefail

sed -i 's/ -dc / -dc -dlto /' Makefile
