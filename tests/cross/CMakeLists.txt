add_executable(transcript transcript.c ../support/files.c
  ../../fuzz/harness.c ../../fuzz/pretend_hierarchy.c ../../fuzz/tools/inputs.c)
target_link_libraries(transcript PRIVATE cvet_verifier resolv)

if(CLASSVET_CORE_ONLY)
  file(GLOB sources CONFIGURE_DEPENDS ../parser/*_test.c ../verifier/*_test.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE stand_in)
    target_link_libraries(${name} PRIVATE cvet_verifier)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
