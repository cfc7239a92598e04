#!/usr/bin/env bash
# ./dev package: makes the .deb and .tar.gz in build/packages, and tries them and FetchContent outside the checkout.
source "$(dirname "$0")/../tests/package/checks.sh"
packages=$root/build/packages

check_deb() {
    local deb depends
    deb=$(echo "$packages"/*.deb)
    depends=$(dpkg-deb --field "$deb" Depends)
    [[ $depends == *libc6* && $depends == *libjansson* && $depends == *libcsv* ]] || fail "Depends: $depends"
    quietly dpkg-checkbuilddeps -d "$depends" /dev/null
    quietly dpkg --dry-run --force-not-root --force-bad-path --log=/dev/null -i "$deb"
    dpkg -x "$deb" deb
    check_installation "$scratch/deb/usr" cpp js csharp lua
    check_recipes "$scratch/deb/usr" Slow
    echo "the .deb passes, and depends on $depends"
}

check_archive() {
    mkdir archive
    tar -xzf "$packages"/*.tar.gz -C archive --strip-components 1
    check_campaign archive/bin/stashsim
    check_project consumer unpacked -DCMAKE_PREFIX_PATH="$scratch/archive"
    check_fuzzer "$scratch/archive" libfuzzer
    check_fuzzer "$scratch/archive" afl
    echo "the .tar.gz passes"
}

# Fetches the last commit, not the working files.
check_fetch_content() {
    local from=(-DREPOSITORY="file://$root" -DTAG="$(git -C "$root" rev-parse HEAD)")
    check_project consumer fetched "${from[@]}"
    check_campaign fetched/uses_stashsim
    quietly cmake -S consumer -B bare -G Ninja "${from[@]}" -DEXPECT_CORE_ONLY=ON \
        -DCMAKE_FIND_ROOT_PATH="$scratch/nothing" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY
    grep -q libjansson-dev last.log || fail "nothing named the missing libraries"
    check_project consumer bare
    echo "FetchContent passes, and gives libstash alone without the libraries"
}

need binutils libenet-dev g++ make git file dpkg-dev pkg-config nodejs npm lua5.4 python3-yaml
need_csharp
need_clang afl++
build release stash stashsim stashsim_sealed || die "the build failed"
rm -rf "$packages"
quietly cpack --config "$root/build/release/CPackConfig.cmake" -G 'TGZ;DEB' -B "$packages"
rm -rf "$packages/_CPack_Packages"
check_deb
check_archive
check_fetch_content
ls "$packages"/*
