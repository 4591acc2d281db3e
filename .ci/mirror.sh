# shellcheck shell=bash
# The checks run in one lasting copy of the checkout. A file there is written only if its content
# has changed, so what was compiled or linted stays valid, whichever clone it came from.

# mirror CHECKOUT COPY: gives the copy the checkout's files, committed or not, but for ignored ones.
mirror() {
  local checkout=$1 copy=$2 tree
  unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
  git init --quiet "$copy"
  # Their bytes are copied as they are, whatever git is told about line ends.
  echo '* -text -filter' >"$copy/.git/info/attributes"
  rm -f "$copy"/.git/{incoming,*.lock}
  git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    GIT_INDEX_FILE=$copy/.git/incoming git -C "$checkout" --git-dir="$copy/.git" --work-tree=. \
      update-index --add --remove -z --stdin
  tree=$(GIT_INDEX_FILE=$copy/.git/incoming git -C "$copy" write-tree)
  git -C "$copy" update-index -q --refresh >/dev/null || true
  git -C "$copy" read-tree --reset -u "$tree"
  git -C "$copy" clean --quiet --force -d
}
