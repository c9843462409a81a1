#!/bin/bash
# Builds every fuzz target for ClusterFuzzLite or OSS-Fuzz, from the top of the checkout. They set
# CC, CXX, CFLAGS, CXXFLAGS, LIB_FUZZING_ENGINE, WORK and OUT.
set -euo pipefail

targets=(fuzz/targets/*.c)
targets=("${targets[@]##*/}")
targets=("${targets[@]%.c}")
build=$WORK/classvet

# An engine is C++, so the C++ compiler links. The libraries travel with the programs, in lib/.
# shellcheck disable=SC2016 # $ORIGIN is for the dynamic linker
cmake -S . -B "$build" -G Ninja -DCLASSVET_TESTS=ON -DCMAKE_C_FLAGS_RELEASE='-O2 -DCVET_IS_INSTRUMENTED' \
    -DCMAKE_C_LINK_EXECUTABLE="$CXX $CXXFLAGS <LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>" \
    -DCLASSVET_FUZZ_LIBFUZZER="$LIB_FUZZING_ENGINE"';-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib'
cmake --build "$build" --target fuzz_corpus "${targets[@]/#/libfuzzer_}"

mkdir -p "$OUT/lib"
for target in "${targets[@]}"; do
    cp "$build/fuzz/libfuzzer_$target" "$OUT/$target"
    ldd "$build/fuzz/libfuzzer_$target" | awk '$3 ~ /^\// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }' |
        xargs -r cp -t "$OUT/lib"
    "$build/fuzz/fuzz_corpus" unpack "$build/seeds/$target" "corpus/$target"
    zip -qjr "$OUT/${target}_seed_corpus.zip" "$build/seeds/$target"
    if grep -q fuzz/class_input.h "fuzz/targets/$target.c"; then
        cp fuzz/class.dict "$OUT/$target.dict"
    elif [ -f "fuzz/targets/$target.dict" ]; then
        cp "fuzz/targets/$target.dict" "$OUT"
    fi
done
