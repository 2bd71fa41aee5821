#!/usr/bin/env bash
# The student built library and program for both the old GPU and ARCH, which is right because the archive has code for every target of the link.
set -euo pipefail

sed -i -f - Makefile <<'EOF'
/^LIBRARY_FLAGS/i GENCODE := $(foreach a,$(sort $(OLD_ARCH) $(ARCH)),-gencode arch=$(subst sm_,compute_,$(a)),code=$(a))
s/-arch=$(\(NEW\|OLD\)_ARCH)/$(GENCODE)/
EOF
