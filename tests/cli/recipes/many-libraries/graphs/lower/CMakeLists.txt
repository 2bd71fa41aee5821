add_node(waist CALLS left right RUNS left_host right)
target_link_libraries(waist PRIVATE left_host headers)

add_node(left_host RUNS left)
target_link_libraries(left_host PRIVATE left)
add_library(headers INTERFACE)
target_link_libraries(headers INTERFACE $<LINK_ONLY:right>)

add_node(left CALLS base)
add_node(right CALLS base)
target_link_libraries(left PUBLIC graphs::base)
target_link_libraries(right PRIVATE $<BUILD_INTERFACE:graphs::base> $<INSTALL_INTERFACE:other>)

add_library(base base.cu)
add_library(graphs::base ALIAS base)
