# Apart from the server, so that it can be fuzzed without libmicrohttpd.
add_library(cvet_route STATIC guard.c route.c)
target_link_libraries(cvet_route PUBLIC cvet_store)
target_link_libraries(cvet_cli INTERFACE cvet_route) # which is what fuzz targets link

option(CLASSVET_SERVE "Build classvet-serve, if libmicrohttpd is installed" ON)
if(CLASSVET_SERVE)
  pkg_check_modules(MICROHTTPD IMPORTED_TARGET libmicrohttpd>=0.9.71)
endif()

if(CLASSVET_SERVE AND MICROHTTPD_FOUND)
  add_executable(classvet-serve clients.c main.c requests.c)
  target_link_libraries(classvet-serve PRIVATE cvet_cli PkgConfig::MICROHTTPD)
  set_target_properties(classvet-serve PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
