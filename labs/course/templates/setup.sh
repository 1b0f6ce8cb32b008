#!/usr/bin/env bash
# Gradescope runs this once, to build the autograder's image.
set -euo pipefail

apt-get update
apt-get install -y --no-install-recommends build-essential ca-certificates curl
curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs |
    sh -s -- -y --profile minimal --default-toolchain RUST_VERSION
cd /autograder/source
"$HOME/.cargo/bin/cargo" build --locked -p course --no-default-features
