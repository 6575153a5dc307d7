# A tag such as v0.2.0 makes a release with binaries and wheels, and an image for x86-64 and ARM.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  binaries:
    strategy:
      matrix:
        include:
          - {system: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {system: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
          - {system: macos-15, target: aarch64-apple-darwin}
          - {system: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.system }}
    defaults:
      run: {shell: bash}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2_28"
          args: --release --out wheels
      - name: Install the wheel, try its command, and pack that alone
        env:
          TARGET: ${{ matrix.target }}
        run: |
          python -m pip install --target installed wheels/*.whl
          python -m scripts.checks.installed installed/bin/outflank
          mkdir dist
          cp wheels/*.whl dist
          cp README.md LICENSE-* installed/bin
          tar --create --gzip --file "dist/outflank-$GITHUB_REF_NAME-$TARGET.tar.gz" --directory installed/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  images:
    strategy:
      matrix:
        include:
          - {system: ubuntu-24.04, architecture: amd64}
          - {system: ubuntu-24.04-arm, architecture: arm64}
    runs-on: ${{ matrix.system }}
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - env:
          ARCHITECTURE: ${{ matrix.architecture }}
        run: docker buildx build --push --tag "ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME-$ARCHITECTURE" .

  publish:
    needs: [binaries, images]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - name: Join the two images under one name
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          docker buildx imagetools create --tag "$image:$GITHUB_REF_NAME" --tag "$image:latest" \
            "$image:$GITHUB_REF_NAME-amd64" "$image:$GITHUB_REF_NAME-arm64"
      - uses: actions/download-artifact@v5
        with: {path: dist, merge-multiple: true}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
