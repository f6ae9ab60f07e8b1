# `doctor --deep` and the examples on real Android images, which the virtual device cannot stand in for.
name: Examples on emulators

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: examples-${{ github.ref }}
  cancel-in-progress: true

jobs:
  examples:
    name: API ${{ matrix.api-level }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # From 37, the SDK's packages carry a minor version, which YAML would drop from a number.
        api-level: ['26', '31', '37.0']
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
      - name: Install the Wasm example's tools
        run: sudo apt-get update && sudo apt-get install -y wabt clang lld
      - run: npm ci && npm run build
      - name: Ready the runner for an emulator
        env:
          API_LEVEL: ${{ matrix.api-level }}
        run: .github/action/prepare-emulator
      # The script is one line for the reason that templates/init/workflow.yml gives.
      - name: Run the examples
        uses: ReactiveCircus/android-emulator-runner@v2
        timeout-minutes: 45
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          ram-size: 4096M
          script: .github/run-examples ${{ matrix.api-level }} "$RUNNER_TEMP/runs"; status=$?; killall -q -KILL crashpad_handler; exit $status
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: examples-${{ matrix.api-level }}
          path: ${{ runner.temp }}/runs
          overwrite: true
