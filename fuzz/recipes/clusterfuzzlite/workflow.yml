# Fuzzes a C or C++ game by coverage, under AddressSanitizer, on each pull request and each night.
# Copy this folder to .clusterfuzzlite/, and move this file to .github/workflows/clusterfuzzlite.yml.
# It takes the same variable and secret as stashsim's own workflow.
name: clusterfuzzlite

on:
  pull_request:
  schedule:
    - cron: "47 2 * * *"

permissions:
  contents: read
  actions: read # the corpus is an artifact of earlier runs

env:
  FOLDER: ${{ vars.STASHSIM_FOLDER || '.' }}

jobs:
  fuzz:
    runs-on: ubuntu-24.04 # as in the Dockerfile, which links the stashsim that is built here
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/cache@v6
        if: hashFiles(format('{0}/stashsim.pin', env.FOLDER)) != ''
        with:
          path: ${{ env.FOLDER }}/.stashsim
          key: stashsim-ubuntu-24.04-${{ hashFiles(format('{0}/stashsim.pin', env.FOLDER)) }}
      - name: Install
        env:
          STASHSIM_GIT_TOKEN: ${{ secrets.STASHSIM_GIT_TOKEN }}
        run: sh "$FOLDER/ci.sh" install
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          sanitizer: address
          mode: ${{ github.event_name == 'schedule' && 'batch' || 'code-change' }}
          fuzz-seconds: ${{ github.event_name == 'schedule' && 1800 || 120 }}
