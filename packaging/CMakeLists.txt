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
install(FILES ../README.md DESTINATION ${share}/doc/queuescope)
install(FILES ../LICENSE DESTINATION ${share}/doc/queuescope RENAME copyright)
install(DIRECTORY ../docs DESTINATION ${share}/doc/queuescope)

file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/queuescope.1.gz PATHS ${CMAKE_CURRENT_SOURCE_DIR}/queuescope.1
     FORMAT raw COMPRESSION GZip)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS queuescope.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/queuescope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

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
# Plugins, which dpkg-shlibdeps cannot see. The server is for the demo.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libqt6sql6-sqlite, qt6-qpa-plugins, ca-certificates, fonts-inter | fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "postgresql, libqt6sql6-mysql, libsecret-1-0, openssh-client, qt6-wayland")
include(CPack)
