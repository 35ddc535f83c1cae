#!/bin/sh
# Installs the pinned PyTorch for the Python named by $1. On Linux the ordinary build brings gigabytes of CUDA, so the
# CPU build is taken wherever pip's configured sources or TORCH_INDEX offer it, unless the machine has an NVIDIA GPU.
set -eu
pin=$(grep '^torch==' requirements.txt)
if [ "$(uname)" = Linux ] && ! nvidia-smi >/dev/null 2>&1; then
    "$1" -m pip install --quiet ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} "$pin+cpu" && exit
    echo "No CPU build of PyTorch is on offer; set TORCH_INDEX to PyTorch's CPU wheel index to avoid CUDA." >&2
fi
"$1" -m pip install --quiet "$pin"
