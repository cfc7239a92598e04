# shellcheck shell=sh disable=SC2034
# What ci.sh needs to know of the game.
{ command -v cmake && command -v make && command -v cc; } >/dev/null || packages='gcc libc6-dev make cmake'

build() {
    cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
    cmake --build build --parallel "$(nproc)"
}

with_game() {
    stashsim "$@" --game build/game.so
}
