name: Nightly fuzzing
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        engine: [libfuzzer, afl]
    steps:
      - uses: actions/checkout@v4
      # A cache cannot be overwritten, so each run saves its own and restores the newest.
      - uses: actions/cache/restore@v4
        with:
          path: build-fuzz/corpus
          key: corpus-${{ matrix.engine }}-${{ github.run_id }}
          restore-keys: corpus-${{ matrix.engine }}-
      - run: scripts/fuzz --engine ${{ matrix.engine }} --seconds 1200
      - run: scripts/fuzz --merge
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: build-fuzz/corpus
          key: corpus-${{ matrix.engine }}-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.engine }}
          path: |
            build-fuzz/finds
            corpus/*/packed.b64
