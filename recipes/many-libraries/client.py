"""Calls the last library from Python. Give it the path of libsums.so."""

import ctypes
import sys

sum_powers = ctypes.CDLL(sys.argv[1]).sum_powers
sum_powers.argtypes = [ctypes.c_int, ctypes.POINTER(ctypes.c_longlong)]
sum_powers.restype = ctypes.c_char_p

count, right = 100, 0
for n in range(1, count + 1):
    result = ctypes.c_longlong()
    if error := sum_powers(n, result):
        sys.exit(f"sum_powers: {error.decode()}")
    right += result.value == sum(k**2 + k**3 for k in range(1, n + 1))
print(f"{right} of {count} values are right")
sys.exit(right != count)
