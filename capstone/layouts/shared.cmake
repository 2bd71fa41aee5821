# Each library is a shared library. The last, librender.so, has the device link
# for them all, so the program is linked like any other C++ program.
set(LIBRARY_TYPE SHARED)
set(DEVICE_LINKED render)
