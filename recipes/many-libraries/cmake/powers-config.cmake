# What find_package(powers) reads. Its users get the module and its checks too.
include("${CMAKE_CURRENT_LIST_DIR}/OneDeviceLink.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/powers-targets.cmake")

# The module works from the top directory, which must be able to see the targets.
get_directory_property(_powers_targets IMPORTED_TARGETS)
list(FILTER _powers_targets INCLUDE REGEX "^powers::")
set_property(TARGET ${_powers_targets} PROPERTY IMPORTED_GLOBAL ON)
