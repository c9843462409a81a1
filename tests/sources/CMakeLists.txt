add_library(cvet_zip_builder STATIC ../support/zip_builder.c)
target_link_libraries(cvet_zip_builder PUBLIC cvet_loader)

add_library(cvet_sources_fixture STATIC fixture.c archive_cases.c)
target_link_libraries(cvet_sources_fixture
  PUBLIC cvet_zip_builder cvet_test_support PkgConfig::CMOCKA)

classvet_tests(cvet_sources_fixture)
target_compile_definitions(archive_jvm_test
  PRIVATE LOAD_FROM_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/LoadFrom.java")
set_tests_properties(archive_jvm_test PROPERTIES SKIP_RETURN_CODE 77)
