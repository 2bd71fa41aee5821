#!/usr/bin/env bash
# The student opened the plugin with RTLD_LAZY, which builds but is wrong because the missing function is still called at load.
set -euo pipefail

sed -i -f - main.cpp <<'EOF'
s/RTLD_NOW/RTLD_LAZY | RTLD_GLOBAL/
EOF
