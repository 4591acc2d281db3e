#compdef c4lab
# Completion for c4lab in zsh.
_c4lab() {
  local -a found
  found=(${(f)"$(${~words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  [[ $found[-1] == :files ]] && _files
  compadd -S '' -- ${(M)found:#*=}
  compadd -- ${found:#(*=|:files)}
}
if [[ $funcstack[1] == _c4lab ]]; then _c4lab "$@"; else compdef _c4lab c4lab; fi
