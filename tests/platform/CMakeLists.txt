add_compile_definitions(IMAGE_CORPUS="${PROJECT_SOURCE_DIR}/corpus/jimage")
classvet_tests(cvet_loader)
set_tests_properties(outline_agrees_test PROPERTIES SKIP_RETURN_CODE 77)
