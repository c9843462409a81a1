# libclassvet.so and libclassvet.a, from the objects of `parts`.
set(objects ${parts})
list(TRANSFORM objects REPLACE "^.+$" "$<TARGET_OBJECTS:cvet_\\0>")

if(CLASSVET_CORE_ONLY)
  set(public_headers base.h bytecode.h classfile.h finding.h verifier.h opcodes.def rules.def)
  list(TRANSFORM public_headers PREPEND ${PROJECT_SOURCE_DIR}/include/classvet/)
  set(system_libraries "")
else()
  file(GLOB public_headers CONFIGURE_DEPENDS include/classvet/*)
  # Plain flags, so that a user of the shared library needs no other development package.
  set(system_libraries
    ${LIBZIP_LDFLAGS} ${LIBDEFLATE_LDFLAGS} ${LIBYAML_LDFLAGS} ${LIBCRYPTO_LDFLAGS} -pthread)
endif()

add_library(classvet_shared SHARED ${objects})
add_library(classvet_static STATIC ${objects})
add_library(classvet::classvet ALIAS classvet_shared)
add_library(classvet::static ALIAS classvet_static)

foreach(library classvet_shared classvet_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME classvet LINKER_LANGUAGE C)
endforeach()

# Until 1.0, a minor version may change the ABI.
set_target_properties(classvet_shared PROPERTIES EXPORT_NAME classvet
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(classvet_static PROPERTIES EXPORT_NAME static)
