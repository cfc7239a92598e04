#!/usr/bin/env bash
# Builds the CMake target `fuzzer`, which stashsim_add_fuzzer makes, of the project beside ci.sh.
set -euo pipefail
pin=$(find . \( -name stashsim.pin -o -name 'stashsim*.deb' \) -print -quit)
folder=$(dirname "${pin:?the repository has no stashsim.pin, and no .deb of stashsim}")

# No secret reaches this container, so the workflow installs stashsim. Its workspace is mounted, and has $OUT in it.
[[ ! -d $OUT/../$folder/.stashsim ]] || cp -r "$OUT/../$folder/.stashsim" "$folder"
sh "$folder/ci.sh" install

# The fuzzer runs in another image, so the libraries are linked statically.
cmake -S "$folder" -B "$WORK/game" -DCMAKE_PREFIX_PATH="$PWD/$folder/.stashsim" -DCMAKE_RUNTIME_OUTPUT_DIRECTORY="$WORK" \
    -DSTASHSIM_jansson_LIBRARY="$("$CC" -print-file-name=libjansson.a)" \
    -DSTASHSIM_csv_LIBRARY="$("$CC" -print-file-name=libcsv.a)"
cmake --build "$WORK/game" --parallel "$(nproc)" --target fuzzer
cp "$WORK/fuzzer" "$OUT/"
