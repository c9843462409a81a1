add_library(cvet_edges STATIC edge.c format_edges.c code_edges.c hierarchy_edges.c archive_edges.c)
target_link_libraries(cvet_edges PUBLIC cvet_zip_builder cvet_test_support)

add_executable(write_edge write_edge.c)
target_link_libraries(write_edge PRIVATE cvet_edges)

classvet_tests(cvet_edges)

target_sources(out_of_memory_test PRIVATE shortage.c ../rules/trial.c ../rules/container.c)
target_link_libraries(out_of_memory_test PRIVATE cvet_sources_fixture cvet_fuzz)
target_compile_definitions(out_of_memory_test
  PRIVATE RULE_CASES="${PROJECT_SOURCE_DIR}/tests/rules/*.cases")
if(CLASSVET_SANITIZE)
  target_compile_definitions(out_of_memory_test PRIVATE CVET_IS_SANITIZED)
endif()
# Or the compiler would turn the replacement of malloc into a call of itself.
set_source_files_properties(shortage.c PROPERTIES COMPILE_OPTIONS -fno-builtin)
