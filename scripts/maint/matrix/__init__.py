"""`make matrix`: every case on every supported toolkit and linker."""
