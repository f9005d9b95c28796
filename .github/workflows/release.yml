# Builds the command and the wheel for each platform. A version tag also drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-2022, target: x86_64-pc-windows-msvc }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    env:
      NAME: fvf-${{ matrix.target }}
      # So that the command runs where no Visual C++ runtime is installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable

      - name: Check that results have the same bits here
        run: cargo test --locked --release --package fvf --test it same_bits
      - name: Build and try the command
        run: |
          cargo build --locked --release --package fvf-cli
          target/release/fvf convert samples/knot.toml -o target/knot.glb
      - name: Pack the command
        run: |
          mkdir dist "$NAME"
          cp -r README.md LICENSE-* samples "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/fvf.exe "$NAME"
            7z a "dist/$NAME.zip" "$NAME"
          else
            cp target/release/fvf "$NAME"
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi

      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --locked --release --manifest-path crates/fvf-py/Cargo.toml --target-dir target/wheel --out dist
      - name: Try the wheel
        run: |
          python -m pip install dist/*.whl
          python -m fvf convert samples/knot.toml -o target/knot.glb

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
