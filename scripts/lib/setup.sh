# shellcheck shell=sh
# What the scripts share: installing packages, building, and finding a JDK 25. The caller sets
# $root to the top of the checkout. Nothing here writes to standard output or reads standard input.
: "${root:?}"

# Any C compiler will do, so it is not listed here.
build_packages='cmake make pkg-config libc6-dev libzip-dev libdeflate-dev libjansson-dev libyaml-dev libxxhash-dev libssl-dev'
# shellcheck disable=SC2034 # for the callers
test_packages='libcmocka-dev libmicrohttpd-dev jq zip curl g++ groff-base zsh fish'
command -v "${CC:-cc}" >/dev/null || build_packages="gcc $build_packages"
cache=${XDG_CACHE_HOME:-${HOME:-$root/build}/.cache}/classvet

say() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

cores() {
    getconf _NPROCESSORS_ONLN
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        say "there is no sudo; as root, run: $*"
        return 2
    fi
}

run_apt() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" </dev/null >&2
}

# need_packages LIST...: installs the missing Debian packages. Elsewhere, lists them all.
need_packages() {
    if ! has_apt; then
        say "this needs what Debian calls: $*"
        return
    fi
    missing=
    # shellcheck disable=SC2048 # each argument is a list
    for package in $*; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    say "installing with apt-get:$missing"
    run_apt update || say "apt-get update failed; trying with the package lists at hand"
    # shellcheck disable=SC2086 # a list
    run_apt install -y --no-install-recommends $missing
}

# configure DIRECTORY [CMAKE-OPTION...]
configure() {
    directory=$1
    shift
    cmake -S "$root" -B "$directory" --log-level=WARNING "$@" </dev/null >&2
}

# build DIRECTORY [CMAKE-BUILD-OPTION...]: shows the log only if the build fails or warns.
build() {
    directory=$1
    shift
    if ! cmake --build "$directory" --parallel "$(cores)" "$@" </dev/null >"$directory/build.log" 2>&1; then
        cat "$directory/build.log" >&2
        return 2
    fi
    grep -A4 'warning:' "$directory/build.log" >&2 || true
}

# build_product TARGET...: in $root/build, which it sets up the first time.
build_product() {
    if [ ! -f "$root/build/cmake_install.cmake" ]; then
        need_packages "$build_packages" || return
        say "building in $root/build"
        configure "$root/build" || return
    fi
    build "$root/build" --target "$@"
}

is_jdk25() {
    [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."]' "$1/release"
}

# Exports CLASSVET_JDK25, or fails if no JDK 25 is installed.
find_jdk25() {
    if [ -n "${CLASSVET_JDK25:-}" ]; then
        is_jdk25 "$CLASSVET_JDK25" && return
        say "CLASSVET_JDK25 is $CLASSVET_JDK25, which is not a JDK 25"
        exit 2
    fi
    on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
    for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* "$cache/jdk25/lib/jvm"; do
        if is_jdk25 "$candidate"; then
            export CLASSVET_JDK25="$candidate"
            return
        fi
    done
    return 1
}

# As find_jdk25, but installs one if it has to: the distribution's, or else conda-forge's.
need_jdk25() {
    find_jdk25 && return
    if has_apt && run_apt update && apt-cache show openjdk-25-jdk-headless 2>/dev/null | grep -q .; then
        need_packages openjdk-25-jdk-headless
    elif command -v micromamba >/dev/null; then
        say "installing conda-forge's openjdk 25 in $cache/jdk25"
        micromamba create -q -y -p "$cache/jdk25" --override-channels -c conda-forge openjdk=25 </dev/null >&2
    fi
    find_jdk25 && return
    say "found no JDK 25, and no way to install one; set CLASSVET_JDK25 to its directory"
    exit 2
}
