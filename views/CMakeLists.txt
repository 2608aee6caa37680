file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(queuescope_views STATIC ${sources})
target_link_libraries(queuescope_views
    PUBLIC queuescope_models Qt6::Widgets
    PRIVATE QCustomPlotQt6::QCustomPlotQt6 Qt6::PrintSupport)

if(UNIX AND NOT APPLE)
    # They keep the wall's display awake.
    find_package(Qt6 6.4 REQUIRED COMPONENTS DBus)
    pkg_check_modules(xcb REQUIRED IMPORTED_TARGET xcb)
    target_link_libraries(queuescope_views PUBLIC Qt6::DBus PRIVATE PkgConfig::xcb)
endif()
