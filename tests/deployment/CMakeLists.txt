classvet_tests(cvet_linker cvet_test_support)

foreach(name layouts conflicts diagnose page)
  add_test(NAME deployment_${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${name} $<TARGET_FILE:classvet> $<TARGET_FILE:assemble>)
endforeach()
set_tests_properties(deployment_page PROPERTIES SKIP_RETURN_CODE 77)
