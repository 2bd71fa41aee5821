#!/usr/bin/env bash
# The student commented out the library's device link and device-linked both objects together, which is right because one device link covers everything and the host link still uses the archive.
set -euo pipefail

sed -i -e '/^filters_dlink.o:/,+1s/^/# /' \
  -e 's/^libfilters.a:.*/libfilters.a: filters.o/' \
  -e 's/^dlink.o:.*/dlink.o: main.o filters.o/' Makefile
