#!/usr/bin/env bash
# ./dev bench [PARTS]: prints those benchmarks, or all but the three long ones, as Markdown.
source "$(dirname "$0")/common.sh"
built=$root/build/release

need_fast_check() {
    need python3
    need_from_npm "$root/build/peers/node_modules" fast-check@4.11.1
}

bench_speed() {
    need time python3-hypothesis
    need_fast_check
    # Debian's Hypothesis is for Debian's Python, which needn't be the first on the path.
    local python=python3
    $python -c 'import hypothesis' 2>/dev/null || python=/usr/bin/python3
    $python "$root/sim/bench/speed.py" "$built/stashsim" "$root/build/peers/node_modules"
}

bench_instructions() {
    need python3 valgrind git
    local first=$root/build/first-release
    if [[ ! -x $first/build/release/stashsim ]]; then
        mkdir -p "$first"
        git -C "$root" archive 26a5e82 | tar -x -C "$first" || die "this needs the project's whole history"
        root=$first build release stashsim || die "the build of the first release failed"
    fi
    python3 -B "$root/sim/bench/instructions.py" "$first/build/release/stashsim" "$built/stashsim"
}

bench_kits() {
    need python3 nodejs lua5.4 luajit
    need_csharp
    python3 -B "$root/sim/bench/kits.py" "$built/stashsim"
}

bench_comparison() {
    need_fast_check
    python3 -B "$root/sim/bench/comparison.py" "$built/stashsim" "$root/build/peers/node_modules"
}

bench_page() {
    need chromium
    need_browser_tools
    STASHSIM=$built/stashsim BROWSER=$(command -v chromium chromium-browser google-chrome | sed -n 1p) \
        NODE_PATH=$browser_tools node "$root/sim/bench/page.js"
}

bench_defects() {
    need python3
    python3 -B "$root/sim/bench/defects.py" "$built/stashsim"
}

bench_known() {
    need python3
    python3 -B "$root/sim/bench/known.py" "$built/stashsim"
    echo
    python3 -B "$root/sim/bench/groups.py" "$built/stashsim"
}

bench_endurance() {
    need python3
    python3 "$root/sim/bench/endurance.py" "$built/stashsim" "$root/build/endurance"
}

usual=(speed shares growth bandwidth pairs defects kits comparison page)
parts=("$@")
[[ $# -gt 0 ]] || parts=("${usual[@]}")
need binutils
build release stashsim || die "the build failed"
for part in "${parts[@]}"; do
    [[ " ${usual[*]} instructions known endurance " == *" $part "* ]] ||
        die "there is no benchmark '$part'; choose from: ${usual[*]} instructions known endurance"
    printf '## %s\n\n' "${part^}"
    if declare -F "bench_$part" >/dev/null; then
        "bench_$part"
    else
        build release "bench_$part" || die "the build failed"
        "$built/sim/bench/bench_$part"
    fi
    echo
done
