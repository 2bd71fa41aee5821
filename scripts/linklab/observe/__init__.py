"""Learns what a build did: from its log, and from make, CMake, ninja and nvcc themselves."""
