# shellcheck shell=bash
# What the two shell tests share. They take the program to test, and the assembler.
set -uo pipefail
assemble=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# Subshells can fail too, so failures are kept in a file.
fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" | tee -a "$work/failures"
}

check() {
    "$@" || fail "$*"
}

# make_jar NAME SOURCE: makes NAME.jar, with whatever is in the directory NAME.
make_jar() {
    mkdir -p "$1" && echo "$2" >source && "$assemble" source "$1" && (cd "$1" && zip -qr "../$1.jar" .) || exit
}

key_of() {
    sha256sum <"$1" | cut -c1-64
}

is_empty() {
    [ -z "$(ls -A "$1")" ]
}

eventually() {
    for _ in {1..500}; do
        "$@" && return
        sleep 0.02
    done
    fail "never: $*"
}

is_uploading() {
    ! is_empty s/tmp
}

make_jar base 'class public demo/Base'
make_jar child 'class public app/Child extends demo/Base'
make_jar final 'class public final demo/Base'
make_jar bad 'class public Bad | method static m (F)V | fload_0 | ineg | pop | return'
