#!/usr/bin/env bash
# ./dev test [CTEST ARGS]: runs every test, or with `-R NAME` some.
source "$(dirname "$0")/common.sh"

need chromium libcmocka-dev libenet-dev clang python3 g++ make git pkg-config nodejs npm \
    lua5.1 lua5.2 lua5.3 lua5.4 luajit lua-socket mono-mcs python3-yaml
need_browser_tools
(need_csharp && need_oldest_node) & # large downloads, which the build hides
echo "dev: building the tests" >&2
build test || die "the build failed"
wait $! || exit
need_csharp
exec ctest --test-dir "$root/build/test" -j "$cores" --output-on-failure --no-tests=error --timeout 600 "$@"
