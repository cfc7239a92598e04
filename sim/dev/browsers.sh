#!/usr/bin/env bash
# ./dev browsers [BROWSER...]: uses every test page at both widths, by mouse and by keyboard. It takes minutes.
# SCREENSHOTS=DIR leaves a picture of each there.
source "$(dirname "$0")/common.sh"

browsers=("$@")
[[ $# -gt 0 ]] || { browsers=(chromium firefox-esr) && need "${browsers[@]}"; }
need libcmocka-dev libenet-dev python3
need_browser_tools
build test stashsim || die "the build failed"
for browser in "${browsers[@]}"; do
    echo "dev: pages in $browser" >&2
    program=$(command -v "$browser") || die "there is no browser '$browser'"
    THOROUGH=1 STASHSIM=$root/build/test/stashsim BROWSER=$program NODE_PATH=$browser_tools \
        node "$root/reports/tests/page/page.test.js"
done
