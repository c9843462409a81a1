# shellcheck shell=bash
# What the tests of this directory share. Each takes CLASSVET and ASSEMBLE, and ends with `finish`.
set -uo pipefail
here=$(cd "$(dirname "$0")" && pwd)
classvet=$(realpath "$1") assemble=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
failures=0

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*"
    head -c 3000 output
    failures=$((failures + 1))
}

finish() {
    exit $((failures > 0))
}

# says STATUS TEXT ARGUMENT...: the exit status, and some text on either stream.
says() {
    "$classvet" "${@:3}" >output 2>&1
    [ "$?" = "$1" ] || fail "classvet ${*:3} did not exit with $1"
    grep -qF -- "$2" output || fail "classvet ${*:3} did not say: $2"
}

# gives TEXT JQ-FILTER ARGUMENT...: what the filter makes of the records, joined by spaces.
gives() {
    "$classvet" "${@:3}" --format json >output
    local actual
    actual=$(jq -rs "[.[] | select(.type != \"summary\") | $2] | map(tostring) | join(\" \")" output)
    [ "$actual" = "$1" ] || fail "classvet ${*:3} gave \"$actual\", not \"$1\""
}

# put FILE LINE...
put() {
    mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"
}

# classes DIRECTORY SOURCE
classes() {
    mkdir -p "$1" && "$assemble" - "$1" <<<"$2" || exit
}

# pack ARCHIVE DIRECTORY [NAME...]: the names, in that order, or else everything.
pack() {
    local names=("${@:3}")
    mkdir -p "$(dirname "$1")" && (cd "$2" && zip -qr0 "$work/$1" "${names[@]:-.}") || exit
}

# jar ARCHIVE SOURCE
jar() {
    classes staging "$2" && pack "$1" staging && rm -r staging
}

# host.jar, and below it app.jar, old.jar and new.jar: the deployment that wrote logs/.
failing_jars() {
    for name in host app old new; do
        jar "$name.jar" "$(cat "$here/failures/$name.classes")"
    done
}
