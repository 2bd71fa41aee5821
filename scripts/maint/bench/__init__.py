"""The benchmarks. Each `make bench-NAME` runs the module of that name."""
