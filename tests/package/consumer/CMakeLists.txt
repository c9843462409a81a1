# A user's project. It finds an installed classvet or, given SOURCE, holds one.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(SOURCE)
  add_subdirectory(${SOURCE} classvet)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_target_property(inherited classvet_shared INTERFACE_COMPILE_OPTIONS)
  foreach(leak options definitions inherited CMAKE_BUILD_TYPE CMAKE_C_STANDARD CMAKE_C_FLAGS
               CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_TESTING_ENABLED CPACK_GENERATOR)
    if(${leak})
      message(FATAL_ERROR "classvet set its parent's ${leak} to ${${leak}}")
    endif()
  endforeach()
else()
  find_package(classvet 0.1 REQUIRED)
endif()

add_executable(with_shared ${EXAMPLE})
target_link_libraries(with_shared PRIVATE classvet::classvet)
add_executable(with_static ${EXAMPLE})
target_link_libraries(with_static PRIVATE classvet::static)
# The example needs only the core, so this is what shows a missing dependency.
if(NOT CLASSVET_CORE_ONLY)
  target_link_options(with_static PRIVATE -ucvet_scan -ucvet_store_prepare)
endif()
