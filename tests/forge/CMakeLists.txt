classvet_tests(cvet_test_support)
set_tests_properties(generated_links_test PROPERTIES SKIP_RETURN_CODE 77)
target_link_libraries(mutator_plugin_test PRIVATE classvet-mutator)

add_test(NAME forge_commands COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/commands $<TARGET_FILE:classvet>)
