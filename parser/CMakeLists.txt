find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
classvet_library(cvet_parser)
target_include_directories(cvet_parser SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
