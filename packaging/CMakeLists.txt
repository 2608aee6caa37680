include(GNUInstallDirs)

install(TARGETS queuescope)
if(NOT UNIX OR APPLE)
    return()
endif()

set(share ${CMAKE_INSTALL_DATAROOTDIR})
install(FILES queuescope.desktop DESTINATION ${share}/applications)
install(FILES queuescope.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES dev.queuescope.Queuescope.metainfo.xml DESTINATION ${share}/metainfo)
install(FILES queuescope.bash DESTINATION ${share}/bash-completion/completions RENAME queuescope)
install(FILES ../README.md ../CHANGELOG.md DESTINATION ${share}/doc/queuescope)
install(FILES copyright DESTINATION ${share}/doc/queuescope)
install(FILES lintian-overrides DESTINATION ${share}/lintian/overrides RENAME queuescope)
install(DIRECTORY ../docs DESTINATION ${share}/doc/queuescope)

# Without a name or a date inside, so that a build can be repeated.
function(install_compressed file destination)
    execute_process(COMMAND gzip -9nc ${CMAKE_CURRENT_SOURCE_DIR}/${file} OUTPUT_FILE ${CMAKE_CURRENT_BINARY_DIR}/${file}.gz
                    COMMAND_ERROR_IS_FATAL ANY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file}.gz DESTINATION ${destination})
endfunction()
install_compressed(queuescope.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_compressed(changelog ${share}/doc/queuescope)

# The unit names the program by its path, which is known only when it is installed.
install(CODE "configure_file(\"${CMAKE_CURRENT_SOURCE_DIR}/queuescope.service\" \"${CMAKE_CURRENT_BINARY_DIR}/queuescope.service\" @ONLY)")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/queuescope.service DESTINATION lib/systemd/user)

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PACKAGE_NAME queuescope)
set(CPACK_PACKAGE_CONTACT "Queuescope maintainers <maintainers@queuescope.invalid>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "monitor for job queues that live in a database")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "It charts depth, backlog age, subtransaction overflow, dead tuples and vacuum
on one time axis, names the cause of a backlog, and offers the fix.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Plugins, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, ca-certificates, fonts-inter | fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libsecret-1-0, openssh-client, qt6-wayland")
# For the demo. Installing it starts a server, so that is left to the user.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS postgresql)
include(CPack)
