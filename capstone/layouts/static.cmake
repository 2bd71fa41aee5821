# Each library is an archive, and the program has the device link over them all.
set(LIBRARY_TYPE STATIC)
set(DEVICE_LINKED app)
