# Each targets/NAME.c becomes replay_NAME, which CTest runs on corpus/NAME. Given the link options
# of an engine, it also becomes libfuzzer_NAME or afl_NAME. scripts/fuzz sets these.
set(CLASSVET_FUZZ_LIBFUZZER "" CACHE STRING "What links libFuzzer, or an engine with its interface")
set(CLASSVET_FUZZ_AFL "" CACHE STRING "What links AFL++'s driver and runtime")
set(CLASSVET_FUZZ_MUTATOR "" CACHE FILEPATH "A faster, uninstrumented libclassvet-mutator.so")

classvet_library(cvet_fuzz cvet_forge)
add_library(cvet_fuzz_inputs STATIC tools/inputs.c ../tests/support/files.c)
target_link_libraries(cvet_fuzz_inputs PUBLIC cvet_fuzz resolv)
add_library(cvet_fuzz_replay OBJECT tools/replay.c)
add_library(cvet_fuzz_afl OBJECT EXCLUDE_FROM_ALL tools/afl_bridge.c)
add_library(cvet_fuzz_mutator OBJECT EXCLUDE_FROM_ALL ../forge/plugin/mutator.c)
target_link_libraries(cvet_fuzz_mutator PRIVATE cvet_forge)

add_executable(fuzz_corpus tools/corpus.c ../tests/rules/trial.c ../tests/rules/container.c)
target_link_libraries(fuzz_corpus PRIVATE cvet_fuzz_inputs cvet_test_support cvet_zip_builder)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(fuzz_regression tools/regression.c)
target_link_libraries(fuzz_regression PRIVATE cvet_fuzz_inputs cvet_test_outcome PkgConfig::JANSSON)

# The harness's own branches would only be noise to a fuzzer, and cost time.
if(CMAKE_C_FLAGS MATCHES "sanitize-coverage")
  foreach(library cvet_fuzz cvet_fuzz_afl)
    target_compile_options(${library} PRIVATE -fno-sanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
endif()

# These need libc alone, so MemorySanitizer can run them.
set(core_targets parser code_structure type_checking type_inference long_method)

file(GLOB sources CONFIGURE_DEPENDS targets/*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  set(target cvet_fuzz_target_${name})
  add_library(${target} OBJECT ${source})
  target_link_libraries(${target} PUBLIC cvet_fuzz)
  if(NOT name IN_LIST core_targets)
    target_link_libraries(${target} PUBLIC cvet_cli)
    target_sources(${target} PRIVATE tools/shared_platform.c)
    target_link_options(${target} INTERFACE LINKER:--wrap=cvet_platform_open,--wrap=cvet_platform_close)
  endif()

  add_executable(replay_${name})
  target_link_libraries(replay_${name} PRIVATE ${target} cvet_fuzz_replay cvet_fuzz_inputs)
  add_test(NAME corpus_${name} COMMAND replay_${name} ${PROJECT_SOURCE_DIR}/corpus/${name})

  if(CLASSVET_FUZZ_LIBFUZZER)
    add_executable(libfuzzer_${name})
    target_link_libraries(libfuzzer_${name} PRIVATE ${target} ${CLASSVET_FUZZ_LIBFUZZER})
    file(STRINGS ${source} takes_classes REGEX "fuzz/class_input.h")
    if(takes_classes AND CLASSVET_FUZZ_MUTATOR)
      target_link_libraries(libfuzzer_${name} PRIVATE -Wl,--no-as-needed ${CLASSVET_FUZZ_MUTATOR})
    elseif(takes_classes)
      target_link_libraries(libfuzzer_${name} PRIVATE cvet_fuzz_mutator)
    endif()
  endif()

  if(CLASSVET_FUZZ_AFL)
    add_executable(afl_${name})
    target_link_libraries(afl_${name} PRIVATE ${target} cvet_fuzz_afl ${CLASSVET_FUZZ_AFL})
    target_link_options(afl_${name} PRIVATE LINKER:--wrap=LLVMFuzzerTestOneInput)
  endif()
endforeach()
