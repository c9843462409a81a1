# shellcheck shell=sh
# Running one target on one engine. Both keep what they learn in $work/corpus/TARGET, leave their
# finds in $run/finds, and print the number of executions.
: "${root:?}" "${work:?}" "${mutator:?}"

longest_input=2048
seconds_to_hang=10

# Stack traces of allocations and a large quarantine cost more than the code under test does. A
# replay has both.
quick_asan=malloc_context_size=0:quarantine_size_mb=1:thread_local_quarantine_size_kb=64:allocator_release_to_os_interval_ms=-1

takes_classes() {
    grep -q fuzz/class_input.h "$root/fuzz/targets/$1.c"
}

dictionary_of() {
    if takes_classes "$1"; then
        echo "$root/fuzz/class.dict"
    elif [ -f "$root/fuzz/targets/$1.dict" ]; then
        echo "$root/fuzz/targets/$1.dict"
    fi
}

# run_libfuzzer TARGET RUN-DIRECTORY SECONDS RUNS, where one of the numbers is empty.
# The entropic schedule would take half of the time.
run_libfuzzer() {
    dictionary=$(dictionary_of "$1")
    ASAN_OPTIONS=$quick_asan "$work/address/fuzz/libfuzzer_$1" "$work/corpus/$1" \
        ${3:+"-max_total_time=$3"} ${4:+"-runs=$4"} ${dictionary:+"-dict=$dictionary"} \
        -max_len=$longest_input -timeout=$seconds_to_hang -rss_limit_mb=1024 -reload=0 -entropic=0 \
        -print_final_stats=1 -print_funcs=0 -artifact_prefix="$2/finds/" >"$2/log" 2>&1 || true
    sed -n 's/^stat::number_of_executed_units: *//p' "$2/log"
}

# As run_libfuzzer.
run_afl() (
    dictionary=$(dictionary_of "$1")
    if takes_classes "$1"; then export AFL_CUSTOM_MUTATOR_LIBRARY="$mutator"; fi
    # AFL++ only warns of a seed that crashes, unless it is told to stop.
    export AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
        AFL_BENCH_UNTIL_CRASH=1 AFL_EXIT_ON_SEED_ISSUES=1 AFL_FAST_CAL=1 AFL_NO_STARTUP_CALIBRATION=1 \
        AFL_DISABLE_TRIM=1 AFL_HANG_TMOUT=${seconds_to_hang}000
    export ASAN_OPTIONS="$quick_asan:abort_on_error=1:symbolize=0:detect_leaks=0"
    afl-fuzz -i "$work/corpus/$1" -o "$2/afl" ${3:+-V "$3"} ${4:+-E "$4"} ${dictionary:+-x "$dictionary"} \
        -G $longest_input -t 1000 -- "$work/address/fuzz/afl_$1" >"$2/log" 2>&1 || exit 0
    state=$2/afl/default
    find "$state/crashes" "$state/hangs" -name 'id:*' -exec sh -c 'cp "$1" "$2/afl-$(sha1sum <"$1" | cut -c-16)"' sh {} "$2/finds" \;
    "$work/plain/fuzz/fuzz_corpus" unpack "$work/corpus/$1" "$state/queue"
    sed -n 's/^execs_done *: *//p' "$state/fuzzer_stats"
)
