find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

# Their time goes on waiting, and optimising them would take longer than running them.
if(NOT QUEUESCOPE_SANITIZER AND NOT MSVC)
    add_compile_options(-O0)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/*.h)
add_library(queuescope_test_support STATIC ${support})
target_link_libraries(queuescope_test_support PUBLIC queuescope_demo queuescope_views Qt6::HttpServer Qt6::Test)
target_compile_definitions(queuescope_test_support PRIVATE
    QUEUESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" QUEUESCOPE_PROGRAM="$<TARGET_FILE:queuescope>"
    QUEUESCOPE_FAULTS="$<TARGET_FILE:queuescope_faults>")

# It is loaded before any sanitizer's runtime.
add_library(queuescope_faults MODULE faults/faults.cpp)
target_compile_options(queuescope_faults PRIVATE -fno-sanitize=all)
target_link_options(queuescope_faults PRIVATE -fno-sanitize=all)

file(GLOB scorecard CONFIGURE_DEPENDS scorecard/*.cpp scorecard/*.h lab/*.cpp lab/*.h)
add_library(queuescope_scorecard STATIC ${scorecard})
target_link_libraries(queuescope_scorecard
    PUBLIC queuescope_test_support PRIVATE tomlplusplus::tomlplusplus)

# One program holds every suite, which links once. tst_NAME.cpp holds the class NAMETest and is the test NAME.
file(GLOB suites CONFIGURE_DEPENDS app/tst_*.cpp models/tst_*.cpp views/tst_*.cpp soak/tst_*.cpp)
add_executable(queuescope_tests main.cpp ${suites})
target_link_libraries(queuescope_tests PRIVATE queuescope_scorecard queuescope_test_support)
add_dependencies(queuescope_tests queuescope queuescope_faults)
foreach(suite IN LISTS suites)
    string(REGEX REPLACE ".*/([a-z]+)/tst_(.*)\\.cpp" "\\1;\\2" parts ${suite})
    list(GET parts 0 folder)
    list(GET parts 1 name)
    add_test(NAME ${name} COMMAND queuescope_tests ${name})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT 1200 ENVIRONMENT QTEST_FUNCTION_TIMEOUT=900000)
endforeach()
# Again what depends most on the server: on the oldest PostgreSQL, and on MySQL in place of MariaDB.
foreach(name Systems Faults Fix Routes MySqlCauses OtherStores SystemsOnOtherStores Boringnode)
    add_test(NAME ${name}.OtherServers COMMAND queuescope_tests ${name})
    set_tests_properties(${name}.OtherServers PROPERTIES LABELS other-servers TIMEOUT 1200 COST 50
        ENVIRONMENT "QTEST_FUNCTION_TIMEOUT=900000;QUEUESCOPE_TEST_NEWEST=13;QUEUESCOPE_TEST_MYSQL=oracle")
endforeach()
set_tests_properties(Replay Scorecard Lab Figures Manual PROPERTIES LABELS replay)
# They are long, and would otherwise start last.
set_tests_properties(UnderLoad JobStates Incidents Blame MoreSystems MySqlCauses PROPERTIES COST 100)
# They keep both cores busy, and do all their work in one function.
set_tests_properties(LiveScorecard LiveLab UndoSoak PROPERTIES RUN_SERIAL ON TIMEOUT 3000 ENVIRONMENT QTEST_FUNCTION_TIMEOUT=3000000)

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
add_executable(queuescope_benchmarks ${benchmarks})
target_link_libraries(queuescope_benchmarks PRIVATE queuescope_test_support)

# Compiled in every build, so that it cannot fall behind. Only Clang can link it.
add_library(queuescope_fuzz_targets OBJECT fuzz/libfuzzer.cpp fuzz/targets.cpp)
target_link_libraries(queuescope_fuzz_targets PUBLIC queuescope_models)
target_compile_definitions(queuescope_fuzz_targets PRIVATE QUEUESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(QUEUESCOPE_SANITIZER MATCHES fuzzer)
    add_executable(queuescope_fuzzer)
    target_link_libraries(queuescope_fuzzer PRIVATE queuescope_fuzz_targets)
    target_link_options(queuescope_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
