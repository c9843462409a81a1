name: CI
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: 25 }
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with: { name: finds, path: build-ci/finds, if-no-files-found: ignore }
