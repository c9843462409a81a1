add_library(cvet_test_runtime STATIC engine.c fixture.c script.c)
target_link_libraries(cvet_test_runtime
  PUBLIC cvet_loader cvet_test_support cvet_zip_builder PkgConfig::CMOCKA)
target_compile_definitions(cvet_test_runtime PUBLIC
  SCENARIOS="${CMAKE_CURRENT_SOURCE_DIR}" TWIN_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/Twin.java")

classvet_tests(cvet_test_runtime)
set_tests_properties(runtime_trees_test PROPERTIES SKIP_RETURN_CODE 77)
