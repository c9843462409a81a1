add_executable(verify_buffer verify_buffer.c)
target_link_libraries(verify_buffer PRIVATE cvet_verifier)

add_executable(plugin-host plugin-host/host.c)
target_link_libraries(plugin-host PRIVATE cvet_loader)

add_test(NAME examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plugin-host/run ${PROJECT_BINARY_DIR})
