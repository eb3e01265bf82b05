# What `cmake --install` installs, and the .deb and .tar.gz that CPack makes.

include(GNUInstallDirs)

set_target_properties(gcn-mirfix PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS gcn-mirfix)

install(CODE "execute_process(
  COMMAND \"${PROJECT_SOURCE_DIR}/packaging/make-manual\" \"$<TARGET_FILE:gcn-mirfix>\"
  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/gcn-mirfix.1\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/gcn-mirfix.1
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME gcn-mirfix
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs packaging/licenses TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR TGZ)
find_program(MIRFIX_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(MIRFIX_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
    "Rewrite, check and reduce LLVM Machine IR for AMD GPUs")
string(CONCAT CPACK_PACKAGE_DESCRIPTION
  "gcn-mirfix cleans up and tidies .mir files, changing only the lines that\n"
  "need it. It checks rewrites by executing them, and reduces failing tests.")
set(CPACK_PACKAGE_CONTACT "The gcn-mirfix project")
set(CPACK_PACKAGE_FILE_NAME
    gcn-mirfix-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The solver is not linked, so dpkg-shlibdeps does not see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libz3-4)
# --changed-since runs git.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
