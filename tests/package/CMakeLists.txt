# An instrumented library exports its sanitizer's symbols, and plain programs cannot link with it.
if(NOT CLASSVET_SANITIZE)
  set(here ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME package_interface
    COMMAND ${here}/interface ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:classvet_shared>)
  if(CLASSVET_INSTALL)
    add_test(NAME package_install COMMAND ${here}/installs prefix ${PROJECT_BINARY_DIR})
  endif()
endif()
