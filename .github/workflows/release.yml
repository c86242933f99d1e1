name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # A binary needs the glibc that it was built with, or a later one. These images have 2.28.
          - os: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - os: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - os: macos-latest
          - os: windows-latest
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - name: Install rustup
        if: matrix.container
        run: |
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path crates/cli --features sql --profile dist --root installed
      - name: Run a smoke test, and pack it
        run: |
          installed/bin/onfloor demo
          installed/bin/onfloor sql --store onfloor-demo/store "select count(*) from stints"
          mkdir -p onfloor/completions
          cp installed/bin/* README.md CHANGELOG.md LICENSE onfloor/
          for shell in bash zsh fish powershell; do
            installed/bin/onfloor completions "$shell" > "onfloor/completions/onfloor.$shell"
          done
          tar czf "onfloor-$RUNNER_OS-$RUNNER_ARCH.tar.gz" onfloor
      - uses: actions/upload-artifact@v6
        with:
          name: onfloor-${{ matrix.os }}
          path: onfloor-*.tar.gz

  wheels:
    strategy:
      matrix:
        include:
          - os: ubuntu-24.04
            target: x86_64
          - os: ubuntu-24.04-arm
            target: aarch64
          - os: macos-latest
          - os: windows-latest
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --profile dist --out dist
      - name: Run a smoke test
        run: |
          python -m pip install dist/*.whl
          onfloor demo
          python -c "import onfloor; print(onfloor.Store('onfloor-demo/store').fit('ridge').ratings.height)"
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  publish:
    if: github.ref_type == 'tag'
    needs: [build, wheels]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." onfloor-*.tar.gz onfloor-*.whl
        env:
          GH_TOKEN: ${{ github.token }}
