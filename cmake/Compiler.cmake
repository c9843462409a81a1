# Flags for every target of the project.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON) # so that a static library need not wait for those below it

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla)
add_compile_options(-fno-semantic-interposition) # so that exported functions can be inlined

# gcc clears small structures with `rep stos`, which takes longer to start than memset takes in all.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mstringop-strategy=libcall CLASSVET_CAN_AVOID_REP)
if(CLASSVET_CAN_AVOID_REP)
  add_compile_options(-mstringop-strategy=libcall)
endif()

if(CLASSVET_WERROR)
  add_compile_options(-Werror)
endif()

if(CLASSVET_SANITIZE)
  add_compile_definitions(CVET_IS_INSTRUMENTED)
  add_compile_options(-fsanitize=${CLASSVET_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g -UNDEBUG)
  add_link_options(-fsanitize=${CLASSVET_SANITIZE})
endif()

# classvet_library(NAME [LIBRARY...]): the C files of the current directory, as a static library.
function(classvet_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()
