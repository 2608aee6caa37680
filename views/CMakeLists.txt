file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(queuescope_views STATIC ${sources})
target_link_libraries(queuescope_views
    PUBLIC queuescope_models Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)
