classvet_library(cvet_verifier cvet_parser)

# Only static functions pass vectors, so how a target without vector registers does so is no matter.
target_compile_options(cvet_verifier PUBLIC -Wno-psabi)
