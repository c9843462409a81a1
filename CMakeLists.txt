cmake_minimum_required(VERSION 3.18)
project(classvet VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

option(CLASSVET_TESTS "Build the tests, which need cmocka" OFF)
option(CLASSVET_WERROR "Make compiler warnings errors" OFF)
set(CLASSVET_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Compiler.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(parser)
add_subdirectory(verifier)
add_subdirectory(loader)
add_subdirectory(forge)
add_subdirectory(store)
add_subdirectory(cli)
add_subdirectory(serve)
add_subdirectory(bench)

if(CLASSVET_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
