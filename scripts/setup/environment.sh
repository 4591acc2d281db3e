# shellcheck shell=bash
# The pinned environments. The main one grows by the parts of environment.yml, as they are needed.

declare -A part_names=(
  [core]="the compiler and the main libraries" [torch]=LibTorch [onnx]=ONNX [vision]=OpenCV
  [mpi]="Open MPI" [page]=Node.js [python]=PyTorch [tests]="the test tools" [checks]="the linters"
)
program_parts=(core torch onnx vision mpi page)
all_parts=("${program_parts[@]}" python tests checks)

# Prints "PART PACKAGE" for each dependency in an environment file, after the caller's edits.
read_pins() {
  local line part=core
  while read -r line; do
    [[ $line =~ ^#\ \[([a-z]+)\] ]] && part=${BASH_REMATCH[1]}
    [[ $line =~ ^-\ +([^[:space:]]+) ]] && echo "$part ${BASH_REMATCH[1]}"
  done < <(sed "1,/^dependencies:/d${edits:-}" "$1")
  true
}

# An environment is named after all its pins, so that checkouts share it and a changed pin gets a
# fresh one.
environment_folder() {
  local digest
  digest=$(sha256sum <<<"$1")
  echo "$(home_folder)/env-${digest:0:12}"
}

has_part() { [[ -e $environment/.has-$1 ]]; }

# The installer is given the pins of the parts that are there too, so that it keeps to them.
install_parts() {
  local pins=$1 part package missing=() what='' packages=()
  shift
  for part; do
    if ! has_part "$part" && [[ " ${missing[*]} " != *" $part "* ]]; then
      missing+=("$part")
      what+=${what:+, }${part_names[$part]}
    fi
  done
  ((${#missing[@]})) || return 0
  while read -r part package; do
    if has_part "$part" || [[ " ${missing[*]} " == *" $part "* ]]; then
      packages+=("$package")
    fi
  done <<<"$pins"
  # CUDA's LibTorch is there already, whether or not this machine has a driver.
  if [[ ${C4LAB_TORCH:-} == cuda ]] && has_part torch; then
    local -x CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
  fi
  install_packages "$environment" "$what" "${packages[@]}"
  touch "${missing[@]/#/$environment/.has-}"
}

# enter_environment [PART...]: puts the tools of those parts on the PATH; by default, of them all.
enter_environment() {
  require_supported_system
  local edits='' pins part parts=(core "$@")
  (($#)) || parts=("${all_parts[@]}")
  [[ $platform == linux-64 ]] || edits="; s/_linux-64=/_$platform=/; s/_mkl\*/_generic*/"
  choose_torch
  # The program is built for the kind of GPU that its LibTorch has.
  [[ ${C4LAB_TORCH:-cpu} == cpu ]] || parts+=(torch)
  pins=$(read_pins "$root/environment.yml")
  environment=$(environment_folder "$pins")
  for part in "${parts[@]}"; do
    has_part "$part" && continue
    mkdir -p "${environment%/*}"
    { wait_for_lock set-up && install_parts "$pins" "${parts[@]}"; } 9>"$environment.lock"
  done
  export CONDA_PREFIX=$environment PATH=$environment/bin:$PATH
}

# side_environment FILE WHAT [FLAG...]: prints the folder of a tool that is kept apart from the rest.
side_environment() {
  require_supported_system
  local pins prefix packages
  pins=$(read_pins "$1")
  prefix=$(environment_folder "$pins")
  mapfile -t packages <<<"${pins//core /}"
  mkdir -p "${prefix%/*}"
  [[ -e $prefix/.complete ]] || {
    wait_for_lock set-up
    [[ -e $prefix/.complete ]] || install_packages "$prefix" "$2" "${@:3}" "${packages[@]}"
  } 9>"$prefix.lock"
  echo "$prefix"
}

emscripten_folder() {
  side_environment "$root/web/environment.yml" "Emscripten, the play page's compiler,"
}
