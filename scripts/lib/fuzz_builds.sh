# shellcheck shell=sh
# The builds behind scripts/fuzz. Each makes only the CMake targets that it is given.
: "${root:?}" "${work:?}"

mutator=$work/plain/libclassvet-mutator.so
afl_library=${AFL_PATH:-/usr/lib/afl}

# build_variant NAME "TARGET..." [CMAKE-OPTION...]
build_variant() {
    variant=$work/$1 goals=$2
    shift 2
    configure "$variant" -G Ninja -DCMAKE_C_COMPILER=clang -DCLASSVET_TESTS=ON "$@" || exit 2
    # shellcheck disable=SC2086 # a list
    build "$variant" --target $goals || exit 2
}

# prefixed PREFIX WORD...
prefixed() {
    prefix=$1
    shift
    for word; do printf '%s%s ' "$prefix" "$word"; done
}

# The mutator and the corpus tool, which are faster without sanitizers. afl-fuzz could not load them.
# Any compiler will do, so a build that .ci/run has left there stays as it is.
build_plain() {
    if [ -f "$work/plain/build.ninja" ]; then
        build "$work/plain" --target classvet-mutator fuzz_corpus "$@" || exit 2
        return
    fi
    build_variant plain "classvet-mutator fuzz_corpus $*" -DCMAKE_C_FLAGS_RELEASE=-O1
}

# Replays and both engines share these objects. Comparisons are not traced, since that halves the
# speed and the mutator knows the format.
build_address() {
    afl=
    [ ! -f "$afl_library/libAFLDriver.a" ] || afl="$afl_library/libAFLDriver.a;$afl_library/afl-compiler-rt.o"
    build_variant address "$*" -DCLASSVET_SANITIZE=address,undefined -DCMAKE_C_FLAGS_RELEASE=-O2 \
        -DCMAKE_C_FLAGS=-fsanitize-coverage=inline-8bit-counters,pc-table \
        -DCLASSVET_FUZZ_LIBFUZZER=-fsanitize=fuzzer -DCLASSVET_FUZZ_AFL="$afl" -DCLASSVET_FUZZ_MUTATOR="$mutator"
}

# Counts branches too. Under this sanitizer each allocation can fail by itself.
build_memory() {
    build_variant memory "$*" -DCLASSVET_SANITIZE=memory -DCMAKE_C_FLAGS_RELEASE=-O1 \
        -DCMAKE_C_FLAGS='-fprofile-instr-generate -fcoverage-mapping'
}

build_thread() {
    build_variant thread "$*" -DCLASSVET_SANITIZE=thread -DCMAKE_C_FLAGS_RELEASE=-O0
}
