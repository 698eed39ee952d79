#!/usr/bin/env bash
# Check that the pinned versions have wheels on each Python and system that the manual names. Nothing is installed.
set -euo pipefail

resolve() {
  .venv/bin/uv pip compile --quiet pyproject.toml --extra book --extra test --only-binary :all: \
    --constraint requirements.txt --constraint requirements-test.txt \
    --python .venv/bin/python --python-version "$1" --python-platform "$2" > /dev/null
}

# 3.11.2 is Debian 12's.
for python in 3.11.2 3.11.9 3.12 3.13 3.14 3.15; do
  for system in {x86_64,aarch64}-{manylinux_2_36,apple-darwin} x86_64-pc-windows-msvc; do
    resolve $python $system || { echo "The pins fail for Python $python on $system."; exit 1; }
  done
done
echo "The pins resolve for Linux, macOS and Windows."
