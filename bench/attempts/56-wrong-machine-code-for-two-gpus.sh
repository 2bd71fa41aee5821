#!/usr/bin/env bash
# The student built machine code for the old GPU and their own but no PTX, which builds but is wrong because the program cannot run on later GPUs.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^VIRTUAL :=/a\
GENCODE := -gencode arch=$(VIRTUAL),code=$(OLD_ARCH) -gencode arch=$(ARCH:sm_%=compute_%),code=$(ARCH)
/^\t/s/-gencode arch=$(VIRTUAL),code=$(OLD_ARCH)/$(GENCODE)/
/^\t/s/-arch=$(OLD_ARCH)/$(GENCODE)/
EOF
