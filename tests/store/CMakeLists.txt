add_library(cvet_store_fixture STATIC fixture.c)
target_link_libraries(cvet_store_fixture
  PUBLIC cvet_store cvet_zip_builder cvet_test_support PkgConfig::CMOCKA)
classvet_tests(cvet_store_fixture)
foreach(call write fsync rename unlink mkdir)
  target_link_options(store_crash_test PRIVATE LINKER:--wrap=${call})
endforeach()
# It forks a thousand times, and each fork copies the page tables of the quarantine.
set_tests_properties(store_crash_test PROPERTIES ENVIRONMENT ASAN_OPTIONS=quarantine_size_mb=4)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME store_commands COMMAND ${here}/commands $<TARGET_FILE:classvet> $<TARGET_FILE:assemble>)
if(TARGET classvet-serve)
  add_test(NAME store_server COMMAND ${here}/server $<TARGET_FILE:classvet-serve> $<TARGET_FILE:assemble>)
endif()
