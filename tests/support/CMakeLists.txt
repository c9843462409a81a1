file(GLOB sources CONFIGURE_DEPENDS assembler*.c oracle.c files.c)
add_library(cvet_test_support STATIC ${sources})
target_link_libraries(cvet_test_support PUBLIC cvet_forge)
target_compile_definitions(cvet_test_support
  PRIVATE CLASSVET_ORACLE_SOURCE="${PROJECT_SOURCE_DIR}/tests/oracle/Oracle.java")

add_executable(assemble assemble_main.c)
target_link_libraries(assemble PRIVATE cvet_test_support)

classvet_tests(cvet_test_support)
set_tests_properties(oracle_test PROPERTIES SKIP_RETURN_CODE 77)
