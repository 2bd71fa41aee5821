#!/usr/bin/env bash
# The student merged everything into one shared library, which builds and shares the stock but is wrong because deliver and sell must stay in two libraries.
set -euo pipefail

sed -i '/^libstock.a:/,$d' Makefile
cat >> Makefile <<'EOF'
dlink.o: deliveries.o sales.o stock.o
	$(NVCC) $(NVCCFLAGS) -Xcompiler -fPIC -dlink $^ -o $@

libshop.so: deliveries.o sales.o stock.o dlink.o
	$(CXX) -shared $^ $(LDFLAGS) -lcudart -o $@

app: main.o libshop.so
	$(CXX) $^ $(BESIDE) $(LDFLAGS) -lcudart -o $@
EOF
