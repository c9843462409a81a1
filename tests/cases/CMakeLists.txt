pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(replay replay.c)
target_link_libraries(replay PRIVATE cvet_test_outcome PkgConfig::JANSSON resolv)

file(GLOB corpus CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/corpus/regression/*.jsonl)
add_test(NAME regression COMMAND replay ${corpus})
add_test(NAME regression_oracle COMMAND replay --oracle ${corpus})
set_tests_properties(regression_oracle PROPERTIES SKIP_RETURN_CODE 77)

file(GLOB cases CONFIGURE_DEPENDS */case.json)
foreach(case ${cases})
  get_filename_component(directory ${case} DIRECTORY)
  get_filename_component(name ${directory} NAME)
  add_test(NAME case_${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-case $<TARGET_FILE:classvet> ${directory})
endforeach()
