add_executable(differential judge.c main.c seeds.c tally.c)
target_link_libraries(differential PRIVATE cvet_test_support cvet_zip_builder)

add_test(NAME differential COMMAND differential --seed 1 --count 10000)
set_tests_properties(differential PROPERTIES SKIP_RETURN_CODE 77)
