# shellcheck shell=bash
# What the scripts behind ./dev share. It leaves the working directory alone, so relative arguments hold.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=$(nproc 2>/dev/null || echo 2)

die() {
    echo "dev: $*" >&2
    exit 2
}

has_command() {
    PATH=$PATH:/usr/sbin type -P "$1" >/dev/null
}

has_header() {
    echo "#include <$1>" | "${CC:-cc}" -E - >/dev/null 2>&1
}

# Looks for what a Debian package provides where that is simple, so that other systems' packages count.
has_package() {
    case $1 in
    gcc) has_command "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    libxxhash-dev) has_header xxhash.h ;;
    libjansson-dev) has_header jansson.h ;;
    libcsv-dev) has_header csv.h ;;
    libcmocka-dev) has_header cmocka.h ;;
    libenet-dev) has_header enet/enet.h ;;
    ninja-build) has_command ninja ;;
    binutils) has_command ar ;;
    lld) has_command ld.lld ;;
    chromium) has_command chromium || has_command chromium-browser || has_command google-chrome ;;
    nodejs) has_command node ;;
    mono-mcs) has_command mcs ;;
    slurm-client) has_command sbatch ;;
    iproute2) has_command ss ;;
    *) has_command "$1" || [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

as_root() {
    if [[ $EUID -eq 0 ]]; then
        "$@"
    else
        sudo "$@"
    fi
}

# need [PACKAGE...]: installs what is missing of these and of what any build takes, or else names it.
need() {
    local package missing=()
    for package in gcc libc6-dev cmake ninja-build libxxhash-dev libjansson-dev libcsv-dev "$@"; do
        has_package "$package" || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    if ! has_command apt-get || { [[ $EUID -ne 0 ]] && ! has_command sudo; }; then
        die "install these packages (by their Debian names), then try again: ${missing[*]}"
    fi
    echo "dev: installing ${missing[*]}" >&2
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    as_root "${apt[@]}" update >&2 </dev/null || true # one stale source needn't stop the rest
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        die "could not install ${missing[*]}"
}

# need_from_npm NODE_MODULES PACKAGE@VERSION...
need_from_npm() {
    [[ $(cat "$1/.wanted" 2>/dev/null) != "${*:2}" ]] || return 0
    need nodejs npm
    npm install --loglevel error --no-audit --no-fund --prefix "${1%/*}" "${@:2}" >&2 || die "could not install ${*:2}"
    echo "${*:2}" >"$1/.wanted"
}

# Debian's eslint and tsc are too old for today's JavaScript, so these come from npm.
javascript_tools=$root/build/javascript/node_modules
need_javascript_tools() {
    need_from_npm "$javascript_tools" eslint@9.39.5 @eslint/js@9.39.5 globals@17.15.1 \
        typescript@5.9.3 @types/node@20.19.43
}

browser_tools=$root/build/browser/node_modules
need_browser_tools() {
    need_from_npm "$browser_tools" puppeteer-core@24.43.1 axe-core@4.14.1
}

need_colyseus() {
    local example=$root/sim/examples/colyseus
    [[ ! $example/node_modules/.package-lock.json -nt $example/package-lock.json ]] || return 0
    need nodejs npm
    npm ci --loglevel error --no-audit --no-fund --prefix "$example" >&2 || die "could not install Colyseus"
}

# need_from_conda PROGRAM PACKAGE FOLDER: for what Debian lacks; FOLDER is where the package has the program.
# Without micromamba it says so and returns 1, and what needs the program is skipped.
need_from_conda() {
    export PATH=$PATH:$root/build/$1/$3
    has_command "$1" || install_from_conda "$1" "$2"
}

# install_from_conda NAME PACKAGE: into build/NAME.
install_from_conda() {
    if ! has_command micromamba; then
        echo "dev: what needs $1 is skipped; micromamba would install it" >&2
        return 1
    fi
    echo "dev: installing $2" >&2
    micromamba create -q -y -p "$root/build/$1" -c conda-forge "$2" >&2 </dev/null || die "could not install $2"
}

# The oldest that the JavaScript kit promises to run on.
need_oldest_node() {
    [[ -x $root/build/node18/bin/node ]] || install_from_conda node18 nodejs=18 || true
}

# The sanitizers' and libFuzzer's runtimes, and the C++ library that libFuzzer links with.
need_clang() {
    need clang llvm g++ "$@"
    [[ -n $(find "$(clang -print-resource-dir)/" -name 'libclang_rt.fuzzer*' -print -quit) ]] || need libclang-rt-dev
}

need_csharp() {
    need mono-mcs
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
    need_from_conda dotnet dotnet-sdk=10 lib/dotnet || true
}

# configure PRESET: quiet unless it fails.
configure() {
    local log
    if ! log=$(cmake -S "$root" --preset "$1" 2>&1); then
        echo "$log" >&2
        return 1
    fi
}

# build PRESET [TARGET...]: builds in build/PRESET, and prints nothing on standard output.
build() {
    local folder=$root/build/$1
    mkdir -p "$folder"
    (
        ! has_command flock || flock 9
        [[ $folder/build.ninja -nt $root/CMakePresets.json ]] || configure "$1" || exit 1
        if [[ -t 2 ]]; then
            ninja -C "$folder" -j "$cores" "${@:2}"
        else
            ninja -C "$folder" -j "$cores" "${@:2}" >"$folder/build.log" 2>&1 ||
                { cat "$folder/build.log" && exit 1; }
        fi
    ) 9>"$folder/build.lock" >&2 </dev/null
}
