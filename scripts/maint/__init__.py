"""What only a maintainer runs: the site, the matrix, the generated pages and the benchmarks."""
