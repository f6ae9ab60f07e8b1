# Every check and test, against the virtual device, the unit tests on Windows and macOS, and the Action.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      # Debian 12 with Node; .ci/run installs the rest.
      image: node:20-bookworm
      # The virtual device makes namespaces and mounts, and needs an init process to reap what it ends.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v6
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  unit:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - run: npm ci
      # Maven, Gradle and Chrome come with the image.
      - run: npm run test:unit
        env:
          # The usual folder has a second name on both systems, a short one or a link, and tests compare paths.
          TEMP: ${{ runner.temp }}
          TMPDIR: ${{ runner.temp }}

  action:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-latest]
        device: [virtual, emulator]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: ./
        with:
          device: ${{ matrix.device }}
          args: --src examples/demo --suite DemoSuite
