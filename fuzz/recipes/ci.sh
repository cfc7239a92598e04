#!/bin/sh
# Tests the game that game.sh describes, here or on any CI server. Copy this file as it is.
#
#   ./ci.sh [FUZZ FLAGS]        builds, runs scenarios/, reproducers/ and known/, and fuzzes: ./ci.sh --time 10m
#   ./ci.sh install             gets the game's packages, and stashsim: as stashsim.pin says, or from a .deb here
#   ./ci.sh shard I/N FLAGS     fuzzes one shard of what has been built
#   ./ci.sh merge               joins the shards in stashsim-out/nightly
set -eu
cd "$(dirname "$0")"

for word in "$@"; do
    case $word in -h | --help)
        sed -n '2,/^set /s/^# \{0,1\}//p' "${0##*/}"
        printf '\n%s\n' "For the FUZZ FLAGS, see: stashsim fuzz --help"
        exit 0
        ;;
    esac
done

die() {
    echo "ci.sh: $*" >&2
    exit 2
}

# What game.sh may replace. Without it, the game is libstash as it comes.
packages=''      # Debian's or Ubuntu's, which the game needs
own_inventory='' # `yes` has its adapter checked
planted=''       # an --option that switches on a bug, which must then be found
build() { :; }
with_game() { stashsim "$@"; }
if [ -e game.sh ]; then
    eval "$(sed '1s/^\xEF\xBB\xBF//; s/\r$//' game.sh)"
fi

install_packages() {
    missing=''
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "ci.sh: there is no apt here, so these are taken to be installed:$missing" >&2
        return 0
    fi
    sudo=''
    [ "$(id -u)" -eq 0 ] || sudo=sudo
    $sudo apt-get -qq update
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing
}

# stashsim.pin is one line: URL COMMIT.
build_stashsim() {
    line=$(sed '1s/^\xEF\xBB\xBF//; s/\r$//' stashsim.pin)
    read -r url commit <<LINE
$line
LINE
    echo "$commit" | grep -qxE '[0-9a-f]{7,40}' ||
        die "stashsim.pin:1: expected a Git URL and then a commit's hash, not a branch or a tag, which can move"
    install_packages ca-certificates git gcc libc6-dev make cmake libxxhash-dev
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    # The token stays out of the command line, the log and the clone.
    # shellcheck disable=SC2016
    helper='!f() { echo "username=${STASHSIM_GIT_USER:-x-access-token}"; echo "password=$STASHSIM_GIT_TOKEN"; }; f'
    [ -z "${STASHSIM_GIT_TOKEN:-}" ] || set -- -c credential.helper= -c "credential.helper=$helper"
    GIT_TERMINAL_PROMPT=0 git "$@" clone --quiet --no-checkout -- "$url" "$scratch/source" ||
        die "cannot clone the URL in stashsim.pin; a private copy needs a token in STASHSIM_GIT_TOKEN"
    unset STASHSIM_GIT_TOKEN CC CFLAGS LDFLAGS # the flags are the game's
    git -C "$scratch/source" checkout --quiet --detach "$commit" -- || die "stashsim.pin:1: there is no commit $commit"
    cmake -S "$scratch/source" -B "$scratch/build"
    cmake --build "$scratch/build" --parallel "$(nproc)"
    rm -rf .stashsim
    cmake --install "$scratch/build" --prefix "$PWD/.stashsim" >/dev/null
}

# Unpacked like a build, so that it needs no root and replaces no other stashsim.
unpack_stashsim() {
    [ $# -eq 1 ] || die "there are several packages of stashsim here; keep one of $*"
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    dpkg-deb --extract "$1" "$scratch" || die "cannot unpack $1"
    [ -e "$scratch/usr/bin/stashsim" ] || die "$1 has no stashsim in it"
    rm -rf .stashsim
    mv "$scratch/usr" .stashsim
}

# Tells one stashsim from another. It is empty if this folder asks for none.
wanted_stashsim() {
    if [ -e stashsim.pin ]; then cat stashsim.pin; else cksum stashsim*.deb 2>/dev/null || :; fi
}

has_wanted_stashsim() {
    wanted_stashsim | cmp -s - .stashsim/pin
}

# Each step runs whatever the last one found, and the worst status is the script's.
status=0
step() {
    result=0
    "$@" || result=$?
    [ $result -le 2 ] || exit $result
    [ $result -le $status ] || status=$result
}

has_scenarios() {
    [ -d "$1" ] && [ -n "$(find "$1/" -iname '*.scn')" ]
}

# in_world COMMAND FLAGS...: for the commands that make up their own runs.
in_world() {
    name=$1
    shift
    if [ -e world.scn ]; then set -- --world world.scn "$@"; fi
    if has_scenarios known; then set -- --known known "$@"; fi
    step with_game "$name" "$@"
}

# A server shouldn't flag this finding, or one that a merge will report.
hide_from_github() {
    unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY
}

find_planted_bug() {
    hide_from_github
    out=stashsim-out/${planted#*=} result=0
    echo "Last, a check that stashsim finds the bug that game.sh plants with --option $planted."
    printed=$(with_game fuzz --option "$planted" --seed 1 --seeds 1000 --out "$out" 2>&1) || result=$?
    rm -f "$out/junit.xml"
    if [ $result -ne 1 ]; then
        printf '%s\n' "$printed"
        die "the bug behind --option $planted, which game.sh names, wasn't found"
    fi
    printf '%s\n' "$printed" | sed -nE 's/^ *(reproducer|report) +/  /p'
    echo "All is well: it was found and shrunk."
}

if [ "${1:-}" = install ]; then
    # shellcheck disable=SC2086
    install_packages $packages
    if [ -e stashsim.pin ] || [ -n "$(wanted_stashsim)" ]; then
        install_packages libjansson-dev libcsv-dev
        if ! has_wanted_stashsim; then
            if [ -e stashsim.pin ]; then build_stashsim; else unpack_stashsim stashsim*.deb; fi
            wanted_stashsim >.stashsim/pin
        fi
    fi
fi
if has_wanted_stashsim; then
    PATH=$PWD/.stashsim/bin:$PATH
fi
command -v stashsim >/dev/null ||
    die "there is no stashsim; put its .deb here, or a Git URL and a commit in stashsim.pin, and run ./ci.sh install"

case ${1:-} in
install) stashsim --version ;;
shard)
    shard=${2:?needs I/N}
    shift 2
    hide_from_github
    in_world fuzz --shard "$shard" --keep-going --out "stashsim-out/shard-${shard%/*}" "$@"
    ;;
merge)
    shift
    step stashsim merge stashsim-out/shard-* --out stashsim-out/nightly "$@"
    ;;
*)
    trap 'die "the build in game.sh failed"' EXIT
    build
    trap - EXIT
    with_game fuzz --version >/dev/null # starts the game, so that one which can't start says so once
    if [ "$own_inventory" = yes ]; then in_world check-target --out stashsim-out/check; fi
    if has_scenarios scenarios; then step with_game run scenarios --strict --seeds 20 --out stashsim-out/scenarios; fi
    for folder in reproducers known; do # not --strict: once its bug is fixed, a reproducer may well get a warning
        if has_scenarios $folder; then step with_game run $folder --seeds 20 --out stashsim-out/$folder; fi
    done
    in_world fuzz --out stashsim-out/fuzz "$@"
    if [ $status -eq 0 ] && [ -n "$planted" ]; then find_planted_bug; fi
    ;;
esac
exit $status
