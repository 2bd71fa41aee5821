#!/usr/bin/env bash
# The student put -dc only on the file that gave the error, which is wrong because colour.o is not relocatable and the device link now fails.
set -euo pipefail

sed -i '/^main.o:/{n;s/ -c / -dc /}' Makefile
