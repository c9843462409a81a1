set(sources assembler.c assembler_code.c assembler_values.c assembler_words.c files.c meter.c
  oracle.c)
add_library(cvet_test_support STATIC ${sources})
target_link_libraries(cvet_test_support PUBLIC cvet_forge)
target_compile_definitions(cvet_test_support
  PRIVATE CLASSVET_ORACLE_SOURCE="${PROJECT_SOURCE_DIR}/tests/oracle/Oracle.java")

add_library(cvet_test_outcome STATIC outcome.c)
target_link_libraries(cvet_test_outcome PUBLIC cvet_test_support cvet_loader)

add_executable(assemble assemble_main.c)
target_link_libraries(assemble PRIVATE cvet_test_support)

classvet_tests(cvet_test_support)
set_tests_properties(oracle_test PROPERTIES SKIP_RETURN_CODE 77)
