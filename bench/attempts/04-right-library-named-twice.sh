#!/usr/bin/env bash
# The student repeated -lcudautilities at the end and left the first one where it was, which is right because the second mention comes after the objects that need it.
set -euo pipefail

sed -i '/^app:/{n;s/-lcudart/-lcudautilities -lcudart/}' Makefile
