# shellcheck shell=sh
# What the corpus must show: no fault under any sanitizer, every rule, and most branches.
: "${root:?}" "${work:?}"

least_branch_percent=95
core_targets='parser code_structure type_checking type_inference long_method'

# replay VARIANT TARGET...: leaves each target's output in $work/VARIANT/TARGET.out.
replay() {
    programs=$work/$1
    shift
    # shellcheck disable=SC2016 # for the inner shell
    printf '%s\n' "$@" | xargs -P "$(cores)" -I{} sh -c \
        '"$1/fuzz/replay_$3" "$2/corpus/$3" >"$1/$3.out" && echo "$3: $(head -n 1 "$1/$3.out")"' \
        sh "$programs" "$root" {} || exit 1
}

# check_rules TARGET..., after their replay under AddressSanitizer.
check_rules() {
    for target; do sed -n 's/^fired //p' "$work/address/$target.out"; done >"$work/fired"
    # From this rule on, they are about how an application links, not about a file.
    if sed -n '/"missing-class"/q; s/^CVET_RULE([A-Z0-9_]*, "\([^"]*\)".*/\1/p' "$root/include/classvet/rules.def" |
        grep -vxFf "$work/fired"; then
        say "no input of the corpus fires the rules above; add some with --merge"
        exit 1
    fi
    say "the corpus fires $(sort -u "$work/fired" | wc -l) rules, with every rule on a file among them"
}

# shellcheck disable=SC2046,SC2086 # lists
check_coverage() {
    build_memory $(prefixed replay_ $core_targets)
    rm -rf "$work/profiles"
    (
        export LLVM_PROFILE_FILE="$work/profiles/%p.profraw"
        replay memory $core_targets
    )
    llvm-profdata merge -o "$work/profiles/all" "$work"/profiles/*.profraw
    set -- -instr-profile "$work/profiles/all"
    for target in $core_targets; do set -- "$@" -object "$work/memory/fuzz/replay_$target"; done
    set -- "$work/memory/fuzz/replay_parser" "$@" "$root/parser" "$root/verifier"
    llvm-cov show -show-branches=count "$@" >"$work/coverage-lines.txt"
    llvm-cov report "$@" >"$work/coverage.txt"
    say "details are in $work/coverage.txt and coverage-lines.txt"
    awk -v least=$least_branch_percent '$1 == "TOTAL" {
        all = $(NF - 2); taken = all - $(NF - 1)
        printf "parser and verifier: %d of %d branches (%s); the floor is %d%%\n", taken, all, $NF, least
    } END { exit !(all > 0 && 100 * taken >= least * all) }' "$work/coverage.txt"
}

# The corpus as one application, in which thousands of classes share a few supertypes.
check_threads() {
    build_thread classvet runtime_threads_test heap_threads_test
    "$work/thread/tests/runtime/runtime_threads_test" || exit 1
    "$work/thread/tests/runtime/heap_threads_test" || exit 1
    rm -rf "$work/threads"
    "$work/plain/fuzz/fuzz_corpus" unpack "$work/threads/classes" "$root/corpus/type_checking"
    "$work/plain/fuzz/fuzz_corpus" unpack "$work/threads/classes" "$root/corpus/hierarchy"
    (
        cd "$work/threads/classes" || exit
        for name in *; do mv "$name" "$name.class"; done
        zip -qr ../all.zip . || exit
        # Otherwise libzip makes glibc reload the zone, under a lock that the sanitizer cannot see.
        export TZ=UTC0
        for threads in 1 4; do
            "$work/thread/classvet" verify --limit work=100000 --format json --jobs $threads ../all.zip . >../$threads.json ||
                [ $? -eq 1 ] || exit
        done
        cmp ../1.json ../4.json
    ) || exit 1
    say "threads: the same $(wc -l <"$work/threads/4.json") records on four as on one"
}
