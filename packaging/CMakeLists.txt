# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_BINARY_DIR})

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/classvet)
install(TARGETS classvet_shared classvet_static EXPORT classvet
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/classvet)
install(EXPORT classvet NAMESPACE classvet:: FILE classvetConfig.cmake DESTINATION ${config_directory})
write_basic_package_version_file(classvetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${here}/classvetConfigVersion.cmake DESTINATION ${config_directory})

# Relative to the file itself, since `cmake --install --prefix` and cpack choose the prefix late.
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN system_libraries " " private_libraries)
configure_file(classvet.pc.in classvet.pc @ONLY)
install(FILES ${here}/classvet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/classvet RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/classvet)

if(TARGET classvet-mutator)
  install(TARGETS classvet-mutator)
endif()
foreach(program classvet classvet-serve)
  if(TARGET ${program})
    install(TARGETS ${program})
  endif()
endforeach()

# generate(KIND FILE DESTINATION)
function(generate kind file destination)
  add_custom_command(OUTPUT ${file} COMMAND cvet_describe ${kind} ${file} DEPENDS cvet_describe)
  add_custom_target(cvet_${kind}_page ALL DEPENDS ${here}/${file})
  install(FILES ${here}/${file} DESTINATION ${destination})
endfunction()

if(TARGET classvet AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  add_executable(cvet_describe completions.c describe.c manual.c)
  target_link_libraries(cvet_describe PRIVATE cvet_cli)
  if(EXISTS /etc/debian_version)
    # Debian's zsh reads site-functions under /usr/local, but not under /usr.
    install(FILES ${here}/_classvet DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
  endif()
  generate(man classvet.1 ${CMAKE_INSTALL_MANDIR}/man1)
  generate(bash classvet ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  generate(zsh _classvet ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  generate(fish classvet.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(is_top_level)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The classvet maintainers" CACHE STRING "The package's Maintainer field")
  set(CPACK_PACKAGE_DESCRIPTION "Says whether a JVM would accept each class of a jar, without running it.
Holds the command, the shared and static C libraries, and their headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON) # which also has ldconfig run
  if(NOT CLASSVET_CORE_ONLY)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libzip-dev, libdeflate-dev, libyaml-dev, libssl-dev")
  endif()
  include(CPack)
endif()
