# shellcheck shell=bash
# Completion for c4lab in bash.
_c4lab() {
  local words=() word i
  # Bash cuts words at = : and @, which c4lab's own words hold.
  for ((i = 1; i <= COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]}
    if ((i > 1)) && [[ $word == [=:@] || (-n $word && ${COMP_WORDS[i - 1]} == [=:@]) ]]; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
  done
  local program=${COMP_WORDS[0]/#\~/$HOME}
  mapfile -t COMPREPLY < <("$program" __complete "${words[@]}" 2>/dev/null)
  if [[ ${COMPREPLY[*]: -1} == :files ]]; then
    unset 'COMPREPLY[-1]'
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "${words[-1]}")
  elif [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
  return 0
}
complete -o default -F _c4lab c4lab
