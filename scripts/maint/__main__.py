"""`python3 -m maint COMMAND`: what the Makefile's targets of these names call."""

import sys

from labkit.cli import main

COMMANDS = {
    "bench": "maint.bench.cost:run_bench",
    "bench-attempts": "maint.bench.attempts:bench_attempts",
    "bench-capstone": "maint.bench.capstone:bench_capstone",
    "bench-cases": "maint.bench.overhead:bench_cases",
    "bench-checks": "maint.bench.overhead:bench_checks",
    "bench-diagnoser": "maint.bench.diagnoser:bench_diagnoser",
    "bench-mysteries": "maint.bench.mysteries:bench_mysteries",
    "bench-suite": "maint.bench.suite:bench_suite",
    "docs": "maint.pages:update_pages",
    "matrix": "maint.matrix.sweep:run_matrix",
    "site": "maint.site.book:build_site",
}

if __name__ == "__main__":
    sys.exit(main(COMMANDS))
