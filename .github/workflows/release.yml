# Builds the virtual device for a published release, checks its archive, and attaches it.
name: Release

on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    container:
      image: node:22-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v6
      # This also installs micromamba, so the device gets its debugging agent.
      - name: Build the device
        run: npm ci && npm run setup
      - name: Pack it, with its licences and the list of its sources
        run: |
          mkdir assets && cd assets
          bash ../virtual-device/build --pack artrun-virtual-device.tar.gz
          sha256sum artrun-virtual-device.tar.gz >artrun-virtual-device.tar.gz.sha256
          tar -xzf artrun-virtual-device.tar.gz --strip-components=1 licenses/NOTICE licenses/debian-sources.txt
      - name: Check the archive in a home of its own
        shell: bash
        env:
          VIRTUAL_DEVICE_HOME: /tmp/unpacked
        run: |
          bash virtual-device/build --unpack assets/artrun-virtual-device.tar.gz
          read -r serial < <(exec bash virtual-device/start 0 2>/dev/null)
          adb connect "$serial"
          node dist/artrun.cjs doctor --deep --serial "$serial"
      - uses: actions/upload-artifact@v7
        with:
          name: assets
          path: assets

  attach:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: assets
          path: assets
      - env:
          GH_TOKEN: ${{ github.token }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload "$TAG" assets/* --clobber --repo "$GITHUB_REPOSITORY"
