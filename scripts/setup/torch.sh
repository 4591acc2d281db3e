# shellcheck shell=bash
# Chooses the LibTorch: the pinned one for the CPU or for CUDA, or the user's own.

# Applies C4LAB_TORCH to the caller's edits of the pins, and sets torch_folder if it is the user's own.
choose_torch() {
  torch_folder=
  # Python's PyTorch would bring a LibTorch of its own.
  case ${C4LAB_TORCH:-cpu} in
    cpu) ;;
    cuda) edits+='; /- pytorch=/d; s/=cpu_/=cuda129_/' ;; # CUDA 13 has dropped the GTX 900 and 1000 series
    none) edits+='; /- \(pytorch\|libtorch\|pandas\|onnxscript\|threadpoolctl\|matplotlib-base\)=/d' ;; # for a wheel
    *)
      torch_folder=$(find_torch "$C4LAB_TORCH") || exit
      edits+='; /- pytorch=/d; /- libtorch=/d'
      ;;
  esac
}

# Prints the folder with LibTorch's lib and include: this one, or PyTorch's in this virtualenv.
find_torch() {
  local folder
  for folder in "$1"/lib/python3*/site-packages/torch "$1/torch" "$1"; do
    if [[ -e $folder/lib/libtorch.so && -e $folder/include/torch ]]; then
      realpath "$folder"
      return
    fi
  done
  fail "found no LibTorch in $1. C4LAB_TORCH is cpu, cuda, or the folder of a LibTorch," \
    "of a PyTorch, or of a virtual environment with one."
}

# A PyTorch wheel keeps CUDA's or ROCm's libraries in packages beside it, and Python loads them by
# hand. This puts them first on the search path, ahead of any other version on the system.
use_wheel_libraries() {
  local folder
  for folder in "${1%/*}"/nvidia/*/lib "${1%/*}"/_rocm_sdk_{core,libraries*}/lib{,/rocm_sysdeps/lib,/host-math/lib}; do
    if [[ -n $1 && -d $folder ]]; then
      export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    fi
  done
}
