# shellcheck shell=bash
# A GPU's machine without the GPU: g++ 12, CMake, Ninja and PyTorch, but no make and no network.

rehearse() {
  local machine=$root/build-gpu/machine compiler tool isolate=(unshare --net)
  compiler=$(type -P g++-12) || fail "the rehearsal needs g++-12."
  ((EUID == 0)) || isolate+=(--map-root-user)
  mkdir -p "$machine"/{bin,torch/include}
  ln -sf "$compiler" "$machine/bin/c++"
  for tool in ar as ld ranlib bash cat dirname find readlink realpath sed sha256sum sort xargs; do
    ln -sf "$(PATH=/usr/bin:/bin type -P "$tool")" "$machine/bin"
  done
  ln -sf -t "$machine/bin" "$CONDA_PREFIX"/bin/{cmake,ninja,python3}
  # The real one refuses a program that uses no card.
  ln -sf "$root/scripts/gpu_check/stand-in-sanitizer" "$machine/bin/compute-sanitizer"
  # conda keeps all its headers beside LibTorch's, where they would make up for any that the kit lacks.
  ln -sfn -t "$machine/torch/include" "$CONDA_PREFIX"/include/{ATen,c10,caffe2,torch}
  ln -sfn "$CONDA_PREFIX/lib" "$machine/torch/lib"

  (($#)) || set -- first second
  "${isolate[@]}" env -i HOME="$machine" PATH="$machine/bin" C4LAB_TORCH="$machine/torch" \
    "$root/scripts/gpu-check" --device cpu "$@"
}
