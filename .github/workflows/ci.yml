name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno install --frozen
      - run: deno task check
      - run: shellcheck .ci/run .ci/bare_path install.sh
      - uses: docker://rhysd/actionlint:1.7.12

  # Each platform compiles its own executable and tests that very file, which a release then ships.
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-24.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-15 }
          - { target: x86_64-pc-windows-msvc, runner: windows-2025, extension: .exe }
    env:
      GRAPHYLOOP_BIN: ${{ github.workspace }}/dist/graphyloop${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v6
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno install --frozen
      - run: deno task build --target ${{ matrix.target }}
      - run: deno task test
      - name: Run the tests that need other programs
        if: matrix.runner == 'ubuntu-24.04'
        run: |
          sudo systemctl start postgresql
          sudo -u postgres psql -c "ALTER USER postgres PASSWORD 'test'"
          GRAPHYLOOP_TEST_DATABASE_URL=postgres://postgres:test@127.0.0.1/postgres
          export GRAPHYLOOP_TEST_DATABASE_URL
          GRAPHYLOOP_TEST_POSTGRES_BIN=$(pg_config --bindir)
          export GRAPHYLOOP_TEST_POSTGRES_BIN
          sudo apt-get install -y faketime junit5 phpunit ruby-rspec ruby-rspec-junit-formatter
          deno run -A scripts/install_script_runners.ts
          # Root, for the test that mounts a small disk.
          sudo -E env "PATH=$PATH" deno task test:tools
      - name: Test the real clients
        if: matrix.runner == 'ubuntu-24.04'
        run: |
          # Ubuntu withholds the user namespace in which the tests cut off the network.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          deno task test:clients
      - uses: actions/upload-artifact@v6
        if: github.ref_type == 'tag'
        with:
          name: ${{ matrix.target }}
          path: dist/graphyloop${{ matrix.extension }}
          if-no-files-found: error
