pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

# Everything but main(), so that tests and fuzz targets can drive it with their own streams.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(cvet_cli STATIC ${sources})
target_link_libraries(cvet_cli PUBLIC cvet_forge cvet_store cvet_linker PkgConfig::JANSSON)

add_executable(classvet main.c)
target_link_libraries(classvet PRIVATE cvet_cli)
set_target_properties(classvet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
