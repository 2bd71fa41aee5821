"""`make bench`: what whole-program, rdc and device LTO builds each cost."""
