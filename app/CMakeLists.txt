# The tests start their servers and stage their incidents with the demo's code.
file(GLOB demo CONFIGURE_DEPENDS demo/*.cpp demo/*.h)
add_library(queuescope_demo STATIC ${demo})
target_link_libraries(queuescope_demo PUBLIC queuescope_models Qt6::Network)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h serve/*.cpp serve/*.h)
add_executable(queuescope ${sources})
target_link_libraries(queuescope PRIVATE queuescope_views queuescope_demo Qt6::HttpServer)
target_compile_definitions(queuescope PRIVATE QUEUESCOPE_VERSION="${PROJECT_VERSION}")
