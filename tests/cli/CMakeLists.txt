add_library(cvet_cli_capture STATIC capture.c)
target_link_libraries(cvet_cli_capture PUBLIC cvet_cli cvet_test_support PkgConfig::CMOCKA)
classvet_tests(cvet_cli_capture)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME cli_end_to_end COMMAND ${here}/end_to_end $<TARGET_FILE:classvet> $<TARGET_FILE:assemble>)
add_test(NAME cli_rules_page COMMAND ${here}/rules_page $<TARGET_FILE:classvet>)
add_test(NAME cli_agrees_with_javap COMMAND ${here}/agrees_with_javap $<TARGET_FILE:classvet>)
set_tests_properties(cli_agrees_with_javap PROPERTIES SKIP_RETURN_CODE 77)
