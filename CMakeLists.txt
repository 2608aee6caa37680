cmake_minimum_required(VERSION 3.25)
project(Queuescope VERSION 0.2.0 LANGUAGES CXX)

option(QUEUESCOPE_TESTS "Build the tests and benchmarks" OFF)

set(QUEUESCOPE_SANITIZER "" CACHE STRING "What to pass to -fsanitize")

if(QUEUESCOPE_SANITIZER)
    add_compile_options(-fsanitize=${QUEUESCOPE_SANITIZER} -fno-sanitize-recover=all -g1 -Og)
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${QUEUESCOPE_SANITIZER})
elseif(NOT CMAKE_BUILD_TYPE AND NOT MSVC)
    # The time goes on in Qt and the server, so more optimisation only slows the build.
    add_compile_options(-O1)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOMOC ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Qt's headers dominate both compiling and clang-tidy; batches read them once.
option(CMAKE_UNITY_BUILD "Compile source files in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets PrintSupport Network Sql HttpServer)
find_package(Qt6Keychain REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(mariadb REQUIRED IMPORTED_TARGET libmariadb)
find_package(QCustomPlotQt6 REQUIRED)
find_package(PostgreSQL 14 REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)

if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC takes the copy of an empty std::optional for a use of its value (GCC bug 80635).
    add_compile_options(-Wno-maybe-uninitialized)
endif()
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(models)
add_subdirectory(views)
add_subdirectory(app)
add_subdirectory(packaging)

if(QUEUESCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
