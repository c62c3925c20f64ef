#!/bin/sh
# Compiles the kernels without fp64, and for NVIDIA and AMD. On AMD they must not spill registers to memory.
set -eu
compile() {
    "${CLANG:-clang-15}" -x cl -cl-std=CL1.2 -DLF_TILE=128 -O2 -Wall -Werror -Xclang -cl-ext=-cl_khr_fp64,-__opencl_c_fp64 "$@"
}
assembly=$(mktemp)
trap 'rm -f "$assembly"' EXIT
compile -target spir64 -fsyntax-only "$1"
compile -target nvptx64-nvidia-nvcl -S -o "$assembly" "$1"
if grep '\.f64' "$assembly"; then exit 1; fi
compile -target amdgcn-mesa-mesa3d -mcpu=gfx906 -nogpulib -Xclang -mlink-builtin-bitcode \
    -Xclang /usr/lib/clc/gfx906-amdgcn-mesa-mesa3d.bc -S -o "$assembly" "$1"
grep -E '^; (NumVgprs|ScratchSize|LDSByteSize)|^[a-z_0-9]+:' "$assembly"
grep -q '^; ScratchSize: 0$' "$assembly"
if grep '^; ScratchSize: [^0]' "$assembly"; then exit 1; fi
