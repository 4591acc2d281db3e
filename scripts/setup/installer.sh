# shellcheck shell=bash
# Installs conda-forge's packages, with the user's conda client or else with one of our own.

# Sets platform to conda's name for this system.
require_supported_system() {
  local system libc
  system="$(uname -s) $(uname -m)"
  if [[ $system =~ ^Linux\ (x86_64|aarch64)$ ]]; then
    platform=linux-${BASH_REMATCH[1]#x86_}
    libc=$(getconf GNU_LIBC_VERSION 2>/dev/null) || libc="no glibc"
    if [[ $libc =~ ^glibc\ 2\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 28)); then
      return
    fi
    system+=" with $libc"
  fi
  fail "this system ($system) is not supported." \
    "c4lab needs Linux on x86-64 or aarch64 with glibc 2.28 or later; on Windows, use WSL 2."
}

home_folder() { realpath -m "${C4LAB_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/c4lab}"; }

download() {
  if type -P curl >/dev/null; then
    curl --fail --silent --show-error --location --connect-timeout 30 --output "$2" "$1"
  else
    wget --quiet --tries=2 --timeout=30 --output-document "$2" "$1"
  fi
}

# Prints the path of our own micromamba. It gets that name only once its checksum is right.
own_micromamba() {
  local checksum release file address
  read -r checksum release < <(sed -n "/micromamba-$platform$/p" "$root/scripts/setup/micromamba.sha256")
  file=$(home_folder)/micromamba-${release%/*}/micromamba
  address=${C4LAB_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}/$release
  local remedy="Run this again, or put micromamba, mamba or conda on the PATH."
  if [[ ! -e $file ]]; then
    say "found no conda client, so downloading micromamba from $address"
    mkdir -p "${file%/*}"
    local partial=$file.$BASHPID
    # shellcheck disable=SC2064
    trap "rm -f ${partial@Q}" EXIT
    download "$address" "$partial" || fail "curl or wget could not download micromamba. $remedy"
    [[ $(sha256sum <"$partial") == "$checksum "* ]] ||
      fail "the download does not have micromamba's pinned checksum, and was deleted. $remedy"
    chmod +x "$partial"
    mv "$partial" "$file"
  fi
  echo "$file"
}

# install_packages PREFIX WHAT ARGUMENT...: makes the environment, or adds to it.
install_packages() {
  local prefix=$1 what=$2 installer action=install
  shift 2
  if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
    installer=$(own_micromamba) || exit
    local -x MAMBA_ROOT_PREFIX=${installer%/*}
  fi
  if [[ ! -e $prefix/.complete ]]; then
    action=create
    rm -rf "$prefix"
  fi
  say "installing $what in $prefix"
  # Python compiles the few files that it uses when it first does.
  MAMBA_PYC=false quietly "$prefix.log" "$installer" "$action" --yes --prefix "$prefix" \
    --override-channels --channel conda-forge "$@" ||
    fail "${installer##*/} could not install that; its reason is above. Run this again to retry."
  touch "$prefix/.complete"
}
