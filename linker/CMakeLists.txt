classvet_library(cvet_linker cvet_loader)
file(GLOB sources CONFIGURE_DEPENDS */*.c)
target_sources(cvet_linker PRIVATE ${sources})
