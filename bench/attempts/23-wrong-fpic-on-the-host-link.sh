#!/usr/bin/env bash
# The student added -fPIC to the g++ link of the library, which is wrong because dlink.o is still compiled without it and the link fails as before.
set -euo pipefail

sed -i 's/ -shared / -shared -fPIC /' Makefile
