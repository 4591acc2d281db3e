# shellcheck shell=bash
# The tools that build a wheel, and later the modules that it lacks.

# enter_wheel_environment PART...: it has no LibTorch, whose headers would hide the user's.
enter_wheel_environment() {
  C4LAB_TORCH=none enter_environment "$@"
  prepare_to_compile
  # pip's isolation sets these, and they would reach the environment's own Python.
  unset PYTHONPATH PYTHONHOME
}

# python_headers VERSION ABI_FLAGS: prints their folder. Debian's and Ubuntu's own are a package
# apart, and work only with the system's compiler.
python_headers() {
  local pins="dependencies:"$'\n'"- python=$1"$'\n'"- python_abi=$1=*_cp${1/./}$2" prefix
  prefix=$(side_environment <(printf '\n%s\n' "$pins") "Python's headers" --no-deps) || exit
  echo "$prefix/include/python$1$2"
}
