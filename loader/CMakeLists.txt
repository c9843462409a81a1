find_package(Threads REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)

classvet_library(cvet_loader cvet_verifier PkgConfig::LIBZIP PkgConfig::LIBDEFLATE Threads::Threads)
file(GLOB sources CONFIGURE_DEPENDS */*.c)
target_sources(cvet_loader PRIVATE ${sources})
include(platform/outline.cmake)
