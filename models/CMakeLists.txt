file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(queuescope_models STATIC ${sources})
# It takes as long as a whole batch.
set_source_files_properties(remote/protocol.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# MariaDB's headers define macros with common names.
set_source_files_properties(stores/mysql/mysqlconnection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(queuescope_models
    PUBLIC Qt6::Core Qt6::Network Threads::Threads
    PRIVATE Qt6::Sql SQLite::SQLite3 Qt6Keychain::Qt6Keychain PkgConfig::hiredis PostgreSQL::PostgreSQL tomlplusplus::tomlplusplus
            PkgConfig::mariadb
            $<$<PLATFORM_ID:Windows>:ws2_32>)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sql/* ${PROJECT_SOURCE_DIR}/resources/*
     ${PROJECT_SOURCE_DIR}/docs/*)
qt_add_resources(queuescope_models embedded PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${embedded})
