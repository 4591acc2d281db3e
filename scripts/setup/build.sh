# shellcheck shell=bash
# Builds with whatever parts the environment has.

# The program loads each of these modules on first use. Each needs one part of the environment.
declare -A part_of_module=(
  [mpi]=mpi [onnx]=onnx [page]=page [script]=torch [torch]=torch [vision]=vision
)

# Another board than the standard one, as in 9x7-4, and what else CMake is told for it.
board=
board_options=()

can_build() { has_part "$1" || [[ $1 == torch && -n $board && -n $torch_folder ]]; }

# An installed c4lab builds in the cache, where other sources get another folder.
folder_for() {
  local digest
  if [[ -z $board ]]; then
    [[ $1 == release ]] && echo "$root/build" || echo "$root/build-$1"
  elif [[ -e $root/scripts/c4lab ]]; then
    echo "$root/build/boards/$board"
  else
    digest=$(find "$root" -type f ! -name '*.pyc' -printf '%p %s %T@\n' | sort | sha256sum)
    echo "$(home_folder)/boards/${digest:0:12}/$board"
  fi
}

# A new part keeps the settings that the user has given CMake. A new toolchain starts afresh.
configure() {
  local preset=$1 stamp=$build_folder/.configured part toolchain options=() last=
  for part in torch:LIBTORCH onnx:ONNX vision:VISION mpi:MPI page:PAGE python:PYTHON tests:TESTS; do
    options+=("-DC4LAB_${part#*:}=$(can_build "${part%:*}" && echo ON || echo OFF)")
  done
  [[ ${options[*]:0:5} == *=OFF* ]] && options+=(-DC4LAB_PARTS_TO_COME=ON) || options+=(-UC4LAB_PARTS_TO_COME)
  [[ -z $board ]] || options+=(-DC4LAB_BOARD="$board" "-DC4LAB_"{TESTS,VISION}"=OFF" "${board_options[@]}")
  toolchain="$root $environment $torch_folder $(sha256sum <"$root/CMakePresets.json")"
  local wanted="$toolchain ${options[*]}"
  [[ -e $stamp && -e $build_folder/build.ninja ]] && last=$(<"$stamp")
  [[ $last == "$wanted" ]] && return
  [[ $last == "$toolchain "* ]] || options+=(--fresh)
  rm -f "$stamp"
  quietly "$build_folder/configure.log" \
    cmake -S "$root" -B "$build_folder" --preset "$preset" -DC4LAB_TORCH="$torch_folder" "${options[@]}" || return
  echo "$wanted" >"$stamp"
}

# The program runs this file when it lacks a module or a board, whoever has started it and with
# whatever variables.
write_module_builder() {
  local file=$build_folder/build-module
  local words=("$root/scripts/prepare" --for-program)
  [[ -z $board ]] || words+=(--board "${board%-*}" --connect "${board#*-}")
  printf '#!/usr/bin/env bash\nC4LAB_HOME=%q C4LAB_TORCH=%q C4LAB_WHEEL_PYTHON=%q exec bash %s"$@"\n' \
    "${environment%/*}" "${torch_folder:-${C4LAB_TORCH:-cpu}}" "${C4LAB_WHEEL_PYTHON:-}" \
    "$(printf '%q ' "${words[@]}")" >"$file.new"
  chmod +x "$file.new"
  mv "$file.new" "$file"
}

# A module that has been built must keep up with the program that loads it.
add_built_modules() {
  local module
  for module in "${!part_of_module[@]}"; do
    if ! can_build "${part_of_module[$module]}"; then
      rm -f "$build_folder/libc4lab_$module.so"
    elif [[ -e $build_folder/libc4lab_$module.so ]]; then
      targets+=("c4lab_$module")
    fi
  done
}

prepare_to_compile() {
  # Flags meant for another toolchain would mix its libraries with ours.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH
  # Huge pages and larger free lists make the compiler quicker.
  export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.tcache_count=2000:glibc.malloc.top_pad=0x4000000
}

is_built() { [[ $(ninja -C "$build_folder" -n "$@" 2>&1) == *"no work to do"* ]]; }

# build PRESET TARGET...: brings the targets up to date and sets build_folder. Silent if they are.
build() {
  local preset=$1 targets=("${@:2}")
  build_folder=$(folder_for "$preset")
  mkdir -p "$build_folder"
  (
    wait_for_lock build
    prepare_to_compile
    configure "$preset" || exit
    [[ $preset != release ]] || write_module_builder
    [[ ${targets[0]} != c4lab ]] || add_built_modules
    is_built "${targets[@]}" && exit
    [[ " ${targets[*]} " != *" c4lab_page "* ]] || emscripten_folder >/dev/null
    if [[ -n $board ]]; then
      say "building ${*:2} for the board ${board%-*}, ${board#*-} in a row (once, for about a minute)"
    else
      say "building ${*:2} (this can take a few minutes)"
    fi
    # On a terminal, Ninja's progress is one line.
    local flags=()
    [[ -t 2 ]] || flags+=(--quiet)
    cd "$build_folder" && ninja "${flags[@]}" "${targets[@]}"
  ) 9>"$build_folder/.lock" >&2 </dev/null || fail "the build failed; the cause is above."
}
