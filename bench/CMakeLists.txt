pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)

# bench/run builds these. A build with tests does too, so that they keep compiling.
add_executable(bench_inflate inflate.c)
target_link_libraries(bench_inflate PRIVATE cvet_loader PkgConfig::LIBZIP PkgConfig::LIBDEFLATE)
add_executable(bench_load_and_link load_and_link.c)
target_link_libraries(bench_load_and_link PRIVATE cvet_loader PkgConfig::LIBZIP)
add_executable(bench_library library.c)
target_link_libraries(bench_library PRIVATE cvet_verifier PkgConfig::LIBZIP PkgConfig::LIBDEFLATE)
add_executable(bench_measure measure.c)
if(NOT CLASSVET_TESTS)
  set_target_properties(bench_inflate bench_library bench_load_and_link bench_measure
                        PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
