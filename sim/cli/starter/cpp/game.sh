# shellcheck shell=sh disable=SC2034
# What ci.sh needs to know of the game.
{ command -v cmake && command -v make && command -v c++; } >/dev/null || packages='g++ make cmake'
own_inventory=yes
planted=bug=dupe # shows what a finding looks like; delete this line once the game is your own

build() {
    cmake -S . -B build -DCMAKE_BUILD_TYPE=RelWithDebInfo
    cmake --build build --parallel "$(nproc)"
}

with_game() {
    stashsim "$@" --game build/smallest.so
}
