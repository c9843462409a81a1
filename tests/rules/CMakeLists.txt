add_executable(rule_cases rule_cases.c trial.c container.c)
target_link_libraries(rule_cases PRIVATE cvet_test_outcome cvet_zip_builder)
target_compile_definitions(rule_cases
  PRIVATE CLASSVET_LINK_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/link/programs.txt")

file(GLOB cases CONFIGURE_DEPENDS *.cases)
add_test(NAME rules COMMAND rule_cases ${cases})
add_test(NAME rules_coverage COMMAND rule_cases --coverage ${cases})
add_test(NAME rules_oracle COMMAND rule_cases --oracle ${cases})
set_tests_properties(rules_oracle PROPERTIES SKIP_RETURN_CODE 77)
