find_package(Threads REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(LIBYAML REQUIRED IMPORTED_TARGET yaml-0.1)

classvet_library(cvet_loader cvet_forge PkgConfig::LIBZIP PkgConfig::LIBDEFLATE PkgConfig::LIBYAML
  Threads::Threads)
file(GLOB sources CONFIGURE_DEPENDS */*.c)
target_sources(cvet_loader PRIVATE ${sources})
include(platform/outline.cmake)
