# shellcheck shell=sh disable=SC2034
# For scripts whose first argument is the classvet to test.
set -eu
classvet=$1 here=$(cd "$(dirname "$0")" && pwd)
[ -n "${CLASSVET_JDK25:-}" ] || { echo 'skipped: CLASSVET_JDK25 is not set'; exit 77; }
export JAVA_HOME="$CLASSVET_JDK25"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS PATTERN ARGUMENT...
expect() {
    expected=$1 pattern=$2 status=0
    shift 2
    "$classvet" link "$@" >"$work/out" 2>&1 || status=$?
    [ "$status" = "$expected" ] && grep -q -- "$pattern" "$work/out" && return
    echo "in $PWD, link $*: expected status $expected and $pattern, but got $status and:"
    cat "$work/out"
    exit 1
}
