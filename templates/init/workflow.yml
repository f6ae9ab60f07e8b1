# Runs the tests that artrun.config.json names on Android emulators, and merges the shards' reports.
name: artrun

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: artrun-${{ github.ref }}
  cancel-in-progress: true

env:
  # A git URL or a tarball. Never the bare name: artrun is on no registry, so that would be someone else's package.
  ARTRUN_SOURCE: __SOURCE__

jobs:
  test:
    name: API ${{ matrix.api-level }}, shard ${{ matrix.shard }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        api-level: __API_LEVELS__ # Keep the report job's list the same.
        shard: [1, 2] # Keep the count after --shard the same.
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: __JAVA_VERSION__
      # Packing comes first because a global install from git can lack the packages that build artrun.
      - name: Install artrun
        run: |
          folder=$(mktemp -d)
          # From version 12, npm takes a git URL or a tarball's URL only when told to.
          npm_config_allow_git=all npm_config_allow_remote=all npm pack --pack-destination "$folder" "$ARTRUN_SOURCE"
          npm install --global "$folder"/*.tgz
      - name: Keep the DEX cache
        uses: actions/cache@v5
        with:
          path: ~/.cache/artrun/entries
          key: artrun-dex-${{ matrix.api-level }}-${{ github.sha }}
          restore-keys: artrun-dex-${{ matrix.api-level }}-
      - name: Build the APK or DEX archive
        working-directory: __FOLDER__
        run: artrun build -o "$RUNNER_TEMP/tests.jar"
      # The emulator wants over 7 GB, and without them shows only a boot that times out.
      - name: Free disk space
        run: sudo rm -rf /usr/share/dotnet /usr/share/swift /usr/local/.ghcup /opt/hostedtoolcache/CodeQL
      - name: Allow KVM
        run: |
          echo 'KERNEL=="kvm", MODE="0666"' | sudo tee /etc/udev/rules.d/99-kvm.rules
          sudo udevadm control --reload-rules
          sudo udevadm trigger --name-match=kvm --settle
      # The image's avdmanager may be too old for a level such as '37.0'. sdkmanager puts the update beside it.
      - name: Update the SDK's command-line tools
        if: contains(matrix.api-level, '.')
        run: |
          tools=$ANDROID_HOME/cmdline-tools
          "$tools/latest/bin/sdkmanager" 'cmdline-tools;latest' < <(yes) >/dev/null
          if [[ -d $tools/latest-2 ]]; then rm -rf "$tools/latest" && mv "$tools/latest-2" "$tools/latest"; fi
      # This action gives each line of `script` its own shell and stops at the first that fails. It then waits for the
      # emulator's crashpad_handler, which may never end. So one line tests, ends that process, and keeps the status.
      - name: Test
        uses: ReactiveCircus/android-emulator-runner@v2
        timeout-minutes: 30
        with:
          api-level: ${{ matrix.api-level }}
          target: google_apis
          arch: x86_64
          working-directory: __FOLDER__
          script: artrun test --shard ${{ matrix.shard }}/2 --out "$RUNNER_TEMP/run" --wait-for-device 300; status=$?; killall -q -KILL crashpad_handler; exit $status
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: artrun-run-${{ matrix.api-level }}-${{ matrix.shard }}
          path: ${{ runner.temp }}/run
          overwrite: true

  report:
    name: Report for API ${{ matrix.api-level }}
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        api-level: __API_LEVELS__
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Install artrun
        run: |
          folder=$(mktemp -d)
          # From version 12, npm takes a git URL or a tarball's URL only when told to.
          npm_config_allow_git=all npm_config_allow_remote=all npm pack --pack-destination "$folder" "$ARTRUN_SOURCE"
          npm install --global "$folder"/*.tgz
      - uses: actions/download-artifact@v8
        with:
          pattern: artrun-run-${{ matrix.api-level }}-*
          path: ${{ runner.temp }}/runs
      - name: Merge the shards
        run: artrun report "$RUNNER_TEMP/runs" --junit "$RUNNER_TEMP/report/junit.xml" --html "$RUNNER_TEMP/report/index.html"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: artrun-report-${{ matrix.api-level }}
          path: ${{ runner.temp }}/report
          overwrite: true
