# shellcheck shell=bash
# Checks of an installed stashsim, made in a folder outside the checkout that goes when the script ends.
source "$(dirname "${BASH_SOURCE[0]}")/../../dev/common.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root"/sim/tests/package/{consumer,fuzzed} "$scratch"
cd "$scratch" || exit
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY

fail() {
    echo "failed: $*" >&2
    exit 1
}

quietly() {
    "$@" >"$scratch/last.log" 2>&1 || { cat "$scratch/last.log" >&2 && fail "$*"; }
}

# check_campaign PROGRAM: one holds, and another finds a planted bug.
check_campaign() {
    quietly "$1" fuzz --seed 1 --seeds 100
    local status=0
    "$1" fuzz --seed 1 --seeds 20000 --plant merge-keeps-rest >last.log 2>&1 || status=$?
    [[ $status -eq 1 ]] || fail "$1 gave status $status for a planted bug"
}

# check_project SOURCE BUILD CMAKE_ARGS...: it builds, and has tests, which pass.
check_project() {
    quietly cmake -S "$1" -B "$2" -G Ninja "${@:3}"
    quietly cmake --build "$2" -j "$cores"
    quietly ctest --test-dir "$2" --output-on-failure --no-tests=error
}

check_symbols() {
    local library leaked
    for library in stash stashsim; do
        library=$(find "$1" -name "lib$library.a")
        leaked=$(nm -g --defined-only "$library" | awk 'NF == 3 && $3 !~ /^(stash_|stashsim_|__)/ { print $3 }')
        [[ -z $leaked ]] || fail "$library exports private names: $leaked"
    done
    for library in "$library" "$1/bin/stashsim"; do # a function that a table points to is never inlined away
        [[ $(nm "$library") =~ \ t\ adapter_submit ]] || fail "$library has lost the names for crash signatures"
    done
}

# Each compiles alone, so none includes a header that isn't installed.
check_headers() {
    local header flags
    read -ra flags <<<"$(pkg-config --cflags stashsim-game) -Wall -Wextra -Wpedantic -Werror -fsyntax-only"
    for header in $(cd "$1/include" && find . -type f -printf '%P\n'); do
        [[ $header =~ ^stash(sim)?/[a-z_]+\.h$ ]] || fail "$header is no public header"
        echo "#include <$header>" >alone.c
        quietly "${CC:-cc}" -std=c11 "${flags[@]}" alone.c
        quietly "${CXX:-c++}" -std=c++11 "${flags[@]}" -x c++ alone.c
    done
}

check_pkg_config() {
    local name flags
    for name in stash stashsim; do
        read -ra flags <<<"$(pkg-config --cflags --libs $name)"
        quietly "${CC:-cc}" "consumer/uses_$name.c" "${flags[@]}" -o "uses_$name"
    done
    quietly ./uses_stash
    check_campaign ./uses_stashsim
}

check_manual() {
    local page command word
    page=$(sed 's/\\f[BIRP]//g; s/\\-/-/g' "$1/share/man/man1/stashsim.1")
    for command in $("$1/bin/stashsim" --help | awk '/^  [a-z]/ { print $1 }'); do
        grep -qE "^\.BI? \"?$command( |\"|$)" <<<"$page" || fail "docs/stashsim.1 lacks the command $command"
        for word in $("$1/bin/stashsim" "$command" --help | awk '/^  --/ { print $1 }'); do
            grep -qE "^\.BI? \"?$word( |\"|$)" <<<"$page" || fail "docs/stashsim.1 lacks the flag $word"
        done
    done
    [[ -n ${word:-} ]] || fail "--help lists no flags"
}

check_links() {
    local manual=$1/share/doc/stashsim
    quietly python3 "$root/sim/tests/cli/manual_links.py" "$manual"
    grep -rqF '](../../examples/slots)' "$manual/docs" || fail "the manual doesn't link to its examples"
}

check_tutorial() {
    STASHSIM=$1/bin/stashsim MANUAL=$1/share/doc/stashsim PYTHONPATH=$root/sim/tests/cli \
        quietly python3 -B -m unittest manual_test.Tutorial.test_javascript
}

# check_starter PREFIX FOLDER [FLAGS OF INIT]: its ci.sh passes, and makes only what git will ignore.
check_starter() {
    quietly "$1/bin/stashsim" init "${@:2}"
    quietly git init "$2"
    git -C "$2" add .
    PATH=$1/bin:$PATH quietly "$2/ci.sh" --seed 1 --seeds 30
    [[ -d $2/stashsim-out/fuzz ]] || fail "$2/ci.sh didn't fuzz"
    [[ -z $(git -C "$2" ls-files --others --exclude-standard) ]] || fail "$2 doesn't ignore all that it makes"
    echo "the starter in $2 passes"
}

# check_languages PREFIX LANGUAGE...: each has a short adapter, and its bug shrinks to the same two steps.
check_languages() {
    local language found=stashsim-out/dupe/conservation-1
    for language in "${@:2}"; do
        check_starter "$1" "$language" --language "$language"
        [[ $(cat "$language"/*[aA]dapter.* | wc -l) -le 80 ]] || fail "the adapter in $language is too long"
        grep -q '"steps": 2,' "$language/${found%/*}/summary.json" || fail "the bug in $language wasn't shrunk"
        grep -qE 'from.{1,3}1.{1,3}slot.{1,3}[01].{1,3}to' "$language/$found.html" ||
            fail "the packets in $language can't be read"
        quietly diff "$2/$found.scn" "$language/$found.scn"
    done
}

# A TypeScript project installs the kit, compiles against its types, and is fuzzed.
check_npm_package() {
    need_javascript_tools
    cp -r "$root/sim/tests/package/typescript" .
    quietly npm install --offline --no-audit --prefix typescript "$1/share/stashsim/kits/js"
    quietly "$javascript_tools/.bin/tsc" --typeRoots "$javascript_tools/@types" --strict --skipLibCheck \
        --module node16 typescript/adapter.ts
    quietly "$1/bin/stashsim" fuzz --exec "node typescript/adapter.js" --seed 1 --seeds 5 --jobs 1
    [[ $("$1/bin/stashsim" --version) == *" $(cd typescript && node -p 'require("stashsim/package.json").version') "* ]] ||
        fail "the npm package has another version than stashsim"
    echo "the npm package passes"
}

# check_status STATUS COMMAND...: a campaign passes (0) or finds a bug (1).
check_status() {
    local status=0
    "${@:2}" --seed 1 --seeds $(($1 == 0 ? 200 : 50000)) >last.log 2>&1 || status=$?
    [[ $status -eq $1 ]] || { cat last.log >&2 && fail "${*:2} gave status $status"; }
}

# check_game FILE COMMAND...: an example's fixed form holds, and its bug is found.
check_game() {
    case ${1##*/} in
    smallest.so) check_status 0 "${@:2}" && check_status 1 "${@:2}" --option bug=dupe ;;
    slots.so | enet_slots.so) check_status 0 "${@:2}" && check_status 1 "${@:2}" --option bug=race ;;
    *fixed*) check_status 0 "${@:2}" ;;
    *) check_status 1 "${@:2}" ;;
    esac
}

check_examples() {
    local project example file ran
    for project in "$1"/share/doc/stashsim/examples/*/CMakeLists.txt; do
        cp -r "$(dirname "$project")" .
        example=$(basename "$(dirname "$project")") ran=''
        quietly cmake -S "$example" -B "$example/build" -G Ninja -DCMAKE_PREFIX_PATH="$1"
        quietly cmake --build "$example/build" -j "$cores"
        for file in "$example"/build/*.so "$example"/build/*_test; do
            [[ -f $file ]] || continue
            if [[ $file == *.so ]]; then
                check_game "$file" "$1/bin/stashsim" fuzz --game "$file"
            else
                check_game "$file" "$file" fuzz
            fi
            ran+=" ${file##*/}"
        done
        [[ -n $ran ]] || fail "the example $example built nothing to run"
        echo "the example $example passes:$ran"
    done
}

# check_fuzzer PREFIX ENGINE: an example's bug is found, and shrunk to a scenario that only the bug fails.
# libfuzzer goes first: its folder has the plain library that the command loads.
check_fuzzer() {
    local examples=$1/share/doc/stashsim/examples compiler=clang status=0 found
    [[ $2 == libfuzzer ]] || compiler=afl-clang-fast
    CC=$compiler CXX=$compiler++ quietly cmake -S fuzzed -B "$2" -G Ninja -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_PREFIX_PATH="$1" -DGAME="$examples/slots/adapter.cpp"
    quietly cmake --build "$2" -j "$cores" --target fuzzer
    quietly cmake --build libfuzzer --target game
    mkdir "$2/start" && echo >"$2/start/empty"
    local -x STASHSIM_FLAGS='--option bug=race'
    if [[ $2 == libfuzzer ]]; then
        "$2/fuzzer" -seed=1 -runs=1000000 -artifact_prefix="$2/" >last.log 2>&1 || true
        found=("$2"/crash-*)
    else
        AFL_CUSTOM_MUTATOR_LIBRARY=$PWD/$2/fuzzer-mutator.so AFL_CUSTOM_MUTATOR_ONLY=1 AFL_DISABLE_TRIM=1 AFL_FAST_CAL=1 \
            AFL_BENCH_UNTIL_CRASH=1 AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 \
            AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 \
            quietly afl-fuzz -s 1 -E 1000000 -t 30000 -i "$2/start" -o "$2/out" -- "$2/fuzzer"
        found=("$2"/out/default/crashes/id*)
        # The marks of states and pairs take the last places of the map, far past any branch.
        STASHSIM_FLAGS='' quietly afl-showmap -C -i "$2/out/default/crashes" -o "$2/map" -- "$2/fuzzer"
        [[ $(awk -F : '$1 + 0 > 8192' "$2/map" | wc -l) -gt 10 ]] || fail "AFL++ gets no feedback but branches"
    fi
    [[ -f ${found[0]} ]] || { tail last.log >&2 && fail "$2 found nothing"; }
    "$1/bin/stashsim" shrink "${found[0]}" --game libfuzzer/game.so --option bug=race --save "$2.scn" >last.log 2>&1 || status=$?
    [[ $status -eq 1 && -s $2.scn ]] || { cat last.log >&2 && fail "the finding of $2 wasn't shrunk"; }
    status=0
    "$1/bin/stashsim" run "$2.scn" --game libfuzzer/game.so --option bug=race >last.log 2>&1 || status=$?
    [[ $status -eq 1 ]] || fail "$2.scn gave status $status with the bug"
    quietly "$1/bin/stashsim" run "$2.scn" --game libfuzzer/game.so
    echo "$2 finds an example's bug, which shrinks to a scenario"
}

# check_recipes PREFIX CLASS
check_recipes() {
    local python=python3
    python3 -c 'import yaml' 2>/dev/null || python=/usr/bin/python3 # the one that python3-yaml is for
    PREFIX=$1 SOURCE=$root PYTHONPATH=$root/sim/tests/package quietly "$python" -B -m unittest "recipes_test.$2"
    echo "the CI recipes pass ($2)"
}

check_data_example() {
    cp -r "$1/share/doc/stashsim/examples/data" .
    quietly "$1/bin/stashsim" fuzz --seed 1 --seeds 100 --items data/items.csv --world data/world.scn
    quietly "$1/bin/stashsim" fuzz --seed 1 --seeds 100 --from data/from-a-save.scn
    echo "the example data passes"
}

# check_installation PREFIX LANGUAGE...
check_installation() {
    PKG_CONFIG_PATH=$(find "$1" -name pkgconfig)
    export PKG_CONFIG_PATH
    check_campaign "$1/bin/stashsim"
    check_symbols "$1"
    check_headers "$1"
    quietly diff -r -x node_modules "$root/sim/kits" "$1/share/stashsim/kits"
    check_pkg_config
    check_project consumer found -DCMAKE_PREFIX_PATH="$1"
    CC=gcc CXX=g++ cmake -S fuzzed -B refused -G Ninja -DCMAKE_PREFIX_PATH="$1" -DGAME=none.cpp >last.log 2>&1 || true
    grep -q "stashsim_add_fuzzer can't use" last.log || fail "stashsim_add_fuzzer didn't refuse gcc"
    echo "the command, symbols, headers, pkg-config and find_package pass"
    check_examples "$1"
    check_data_example "$1"
    check_starter "$1" starter
    check_languages "$@"
    check_recipes "$1" Quick
    check_npm_package "$1"
    check_manual "$1"
    check_links "$1"
    check_tutorial "$1"
    echo "the man page names every command and flag, the manual has no dead link, and its tutorial works"
}
