add_library(top top.cu)
target_link_libraries(top PRIVATE "$<BUILD_INTERFACE:upper_left;upper_right>")

add_node(upper_left CALLS waist RUNS waist_host)
add_node(upper_right CALLS waist RUNS waist)
add_node(waist_host RUNS waist)
target_link_libraries(upper_left waist_host)
target_link_libraries(upper_right PUBLIC waist $<$<CONFIG:Debug>:m>)
target_link_libraries(waist_host PRIVATE waist)

add_node(link CALLS left RUNS chain_host)
add_node(chain_host RUNS left)
target_link_libraries(chain_host PRIVATE left)
