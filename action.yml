name: artrun
description: Run JUnit tests directly on Android's runtime, on an emulator or on the virtual device, and upload the reports.

inputs:
  args:
    description: Arguments for `artrun test`. Quotes group words, and nothing is expanded.
    default: ''
  device:
    description: '`emulator`, `virtual`, or `attached` for one that adb already has.'
    default: emulator
  virtual-archive:
    description: A file or URL with a packed virtual device, which saves building and caching one.
    default: ''
  api-level:
    description: The emulator's API level.
    default: '36'
  target:
    description: The emulator's system image, such as `default` or `google_apis`.
    default: google_apis
  working-directory:
    description: The project's folder.
    default: .
  reports:
    description: The folder for the reports, from the project's folder. All that lies in it is uploaded.
    default: artrun-reports
  artifact-name:
    description: The name under which the reports are uploaded. Empty for no upload.
    default: artrun-${{ github.job }}-${{ strategy.job-index }}

outputs:
  status:
    description: The exit status of `artrun test`. Empty if it never started.
    value: ${{ steps.result.outputs.status }}
  reports:
    description: The path of the folder with `junit.xml`, `index.html` and the saved run.
    value: ${{ steps.prepare.outputs.reports }}

# The scripts find themselves through GITHUB_ACTION_PATH, since github.action_path is wrong in a container.
runs:
  using: composite
  steps:
    - id: prepare
      name: Check the inputs, and install artrun
      shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_VIRTUAL_ARCHIVE: ${{ inputs.virtual-archive }}
        INPUT_API_LEVEL: ${{ inputs.api-level }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_REPORTS: ${{ inputs.reports }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare"
    - id: dex
      name: Restore the DEX cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.cache-folder }}
        key: artrun-dex-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: |
          artrun-dex-${{ github.job }}-${{ strategy.job-index }}-
          artrun-dex-

    - name: Allow user namespaces
      if: inputs.device == 'virtual'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare-virtual"
    - id: cache
      name: Restore the virtual device
      if: inputs.device == 'virtual' && inputs.virtual-archive == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.device-folder }}
        key: ${{ steps.prepare.outputs.device-key }}
    - name: Build the virtual device, unless it was restored
      if: inputs.device == 'virtual' && inputs.virtual-archive == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/virtual-device/build"
    # Here and not at the job's end, where a failing test would keep it from being saved.
    - name: Save the virtual device
      if: inputs.device == 'virtual' && inputs.virtual-archive == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.device-folder }}
        key: ${{ steps.prepare.outputs.device-key }}

    - name: Test
      if: inputs.device != 'emulator'
      shell: bash
      env:
        ARTRUN_JOB: ${{ steps.prepare.outputs.job }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/test"

    - name: Ready the runner for an emulator
      if: inputs.device == 'emulator'
      shell: bash
      env:
        API_LEVEL: ${{ inputs.api-level }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/prepare-emulator"
    - name: Test on an emulator
      if: inputs.device == 'emulator'
      uses: ReactiveCircus/android-emulator-runner@v2
      env:
        ARTRUN_JOB: ${{ steps.prepare.outputs.job }}
        ARTRUN_SCRIPTS: ${{ steps.prepare.outputs.scripts }}
      with:
        api-level: ${{ inputs.api-level }}
        target: ${{ inputs.target }}
        arch: x86_64
        script: bash "$ARTRUN_SCRIPTS/test"

    - name: Save the DEX cache
      if: always() && steps.prepare.outcome == 'success' && steps.dex.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.cache-folder }}
        key: ${{ steps.dex.outputs.cache-primary-key }}
    - name: Upload the reports
      if: always() && steps.prepare.outcome == 'success' && inputs.artifact-name != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.prepare.outputs.reports }}
        overwrite: true
    - id: result
      name: Tell the status
      if: always() && steps.prepare.outcome == 'success'
      shell: bash
      env:
        ARTRUN_JOB: ${{ steps.prepare.outputs.job }}
      run: |
        status=$(cat "$ARTRUN_JOB/status")
        echo "status=$status" >>"$GITHUB_OUTPUT"
        [[ $status == 0 ]]
