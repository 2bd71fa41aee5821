#!/usr/bin/env bash
# The student gave the library and the program one list of -gencode options that covers the old GPU and ARCH, which is right because they match and there is machine code for ARCH.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^LIBRARY_FLAGS :=/i\
SMS := $(sort $(OLD_ARCH:sm_%=%) $(ARCH:sm_%=%))\
GENCODE := $(foreach sm,$(SMS),-gencode arch=compute_$(sm),code=sm_$(sm))
s/^LIBRARY_FLAGS :=.*/LIBRARY_FLAGS := $(COMMONFLAGS) $(GENCODE)/
s/^PROGRAM_FLAGS :=.*/PROGRAM_FLAGS := $(LIBRARY_FLAGS)/
EOF
