#!/bin/sh
# Installs the pinned PyTorch for the Python named by $1. On Linux the ordinary build brings gigabytes of CUDA, so a
# machine without an NVIDIA GPU gets the CPU build: from pip's own sources, else from PyTorch's index, which uv knows.
set -eu
pin=$(grep '^torch==' requirements.txt)
if [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
    "$1" -m pip install --quiet --no-compile "$pin+cpu" 2>/dev/null && exit
    "$1" -m pip install --quiet uv && "$1" -m uv pip install --quiet --torch-backend cpu "$pin" && exit
    echo "No CPU build of PyTorch could be reached, so the larger one with CUDA is installed." >&2
fi
"$1" -m pip install --quiet --no-compile "$pin"
