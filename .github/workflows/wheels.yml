name: wheels

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --out dist
          manylinux: "2014"
      - name: Install what the tests of contests need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap default-jdk-headless fp-compiler mono-mcs
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install the compilers that macOS lacks
        if: runner.os == 'macOS'
        run: brew install fpc mono
      - name: Test the wheel
        run: |
          python -m pip install "$(echo dist/*.whl)[dev,notebook,rl,tune,cluster]"
          python -m pytest --numprocesses 2
      # On Linux, the wheel's container has left `target` to another user.
      - name: Test the crates
        run: cargo test --locked --release --workspace --exclude virants-bindings --target-dir "$RUNNER_TEMP/target"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: make lint

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - name: Install it
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install dist/*.tar.gz
          "$RUNNER_TEMP/venv/bin/virants" ants --seed 1
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist
