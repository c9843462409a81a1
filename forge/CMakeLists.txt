classvet_library(cvet_forge cvet_verifier)
file(GLOB sources CONFIGURE_DEPENDS generate/*.c mutate/*.c)
target_sources(cvet_forge PRIVATE ${sources})

# For AFL_CUSTOM_MUTATOR_LIBRARY, or to link into a libFuzzer target.
add_library(classvet-mutator SHARED plugin/mutator.c)
target_link_libraries(classvet-mutator PRIVATE cvet_forge)
target_link_options(classvet-mutator PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(classvet-mutator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
