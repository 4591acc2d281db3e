# shellcheck shell=bash
# Sourced by the other scripts: makes the pinned environment on first use, and builds in it.
# Everything here prints to standard error, which leaves standard output to the program.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

say() { echo "c4lab: $*" >&2; }

fail() {
  say "$@"
  exit 1
}

# Takes the lock on the file open as descriptor 9. The kernel frees it however its holder ends.
wait_for_lock() {
  flock --nonblock 9 && return
  say "waiting for another $1 to finish"
  flock 9
}

# quietly LOG COMMAND...: what the command prints goes to the log, whose end is shown if it fails.
quietly() {
  local log=$1
  shift
  "$@" &>"$log" </dev/null && return
  tail -n 25 "$log" >&2
  say "all of that output is in $log"
  return 1
}

# shellcheck source=scripts/setup/installer.sh
source "$root/scripts/setup/installer.sh"
# shellcheck source=scripts/setup/torch.sh
source "$root/scripts/setup/torch.sh"
# shellcheck source=scripts/setup/environment.sh
source "$root/scripts/setup/environment.sh"
# shellcheck source=scripts/setup/build.sh
source "$root/scripts/setup/build.sh"
# shellcheck source=scripts/setup/wheel.sh
source "$root/scripts/setup/wheel.sh"
