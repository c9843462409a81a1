set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(programs ${here}/run-programs $<TARGET_FILE:classvet> $<TARGET_FILE:assemble> ${CMAKE_COMMAND})
add_test(NAME link_programs COMMAND ${programs})
add_test(NAME link_programs_jvm COMMAND ${programs} --jvm)
add_test(NAME link_cases COMMAND ${here}/run-cases $<TARGET_FILE:classvet>)
add_test(NAME link_limits
         COMMAND ${here}/run-limits $<TARGET_FILE:classvet> $<TARGET_FILE:assemble>)
set_tests_properties(link_programs link_programs_jvm link_cases link_limits
                     PROPERTIES SKIP_RETURN_CODE 77)
