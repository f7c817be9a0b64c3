# Not yet run: this file has only been checked with actionlint.
name: Build the apps

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        app: [full, judges]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install NSIS, which makes the installer
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress --yes
      - run: python installer/start.py bundle ${{ matrix.app == 'judges' && '--for-judges' || '' }}
      - name: Make the demo with the built app
        if: matrix.app == 'full'
        env:
          PROGRAM: ${{ runner.os == 'Windows' && 'storyjudge-cli.exe' || 'Storyjudge.app/Contents/MacOS/storyjudge' }}
        run: |
          "dist/Storyjudge/$PROGRAM" demo --no-window demo.storyjudge
          "dist/Storyjudge/$PROGRAM" register update demo.storyjudge
      - uses: actions/upload-artifact@v4
        with:
          name: storyjudge-${{ matrix.app }}-${{ runner.os }}
          path: |
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error
