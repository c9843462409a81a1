pkg_check_modules(LIBCRYPTO REQUIRED IMPORTED_TARGET libcrypto)

classvet_library(cvet_store cvet_loader PkgConfig::LIBCRYPTO)
