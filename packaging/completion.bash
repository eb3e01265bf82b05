# shellcheck shell=bash
# Bash completion for gcn-mirfix. Options and passes come from the program
# itself, so they always match the installed version.

# Prints the options of the command that the arguments name.
_gcn_mirfix_options() {
  "$@" --help 2>/dev/null | grep -oE '^  -[^ ]*' |
    grep -oE -- '--?[a-z][a-z-]*'
}

# Prints the pass names, each after the names that the list $2 already holds.
# LLVM's many passes are offered once `llvm:` has been typed.
_gcn_mirfix_passes() {
  local earlier=${2%"${2##*,}"} name
  if [[ ${2##*,} == llvm:* ]]; then
    "$1" --explain=llvm:NAME | grep '^  llvm:'
  else
    "$1" --list-passes
  fi 2>/dev/null | while read -r name _; do
    printf '%s\n' "$earlier${name%NAME}"
  done
}

_gcn_mirfix() {
  local command=("$1") at=$COMP_CWORD word=${COMP_WORDS[COMP_CWORD]} words
  # Bash splits llvm:NAME at the colon, and replaces only what follows it.
  while ((at > 1)) && [[ ${COMP_WORDS[at]} == : || ${COMP_WORDS[at - 1]} == : ]]; do
    at=$((at - 1))
    word=${COMP_WORDS[at]}$word
  done
  local option=${COMP_WORDS[at - 1]} kept=
  ((at == COMP_CWORD)) || kept=${word%"${word##*:}"}
  # It also splits --name=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[at - 2]}
  fi
  if [[ ${COMP_WORDS[1]} =~ ^(validate|run|reduce|blame)$ ]]; then
    command+=("${COMP_WORDS[1]}")
  fi
  local ending endings=(mir)
  [[ ${COMP_WORDS[1]} != blame ]] || endings+=(ll bc)

  COMPREPLY=()
  case ${option/#--/-} in
    -passes | -explain) words=$(_gcn_mirfix_passes "$1" "$word") ;;
    -output-format) words='text json github' ;;
    -mcpu) words='gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1010 gfx1030' ;;
    -o | -llc | -test | -test-arg | -stdin-filename) return ;;
    *)
      if [[ $word == -* ]]; then
        words=$(_gcn_mirfix_options "${command[@]}")
        # Each long option takes one dash or two: follow what was typed.
        words=$(sed -E 's/^-+(..)/--\1/' <<<"$words"; sed -E 's/^-+/-/' <<<"$words")
      else
        compopt -o filenames -o plusdirs 2>/dev/null
        mapfile -t COMPREPLY < <(
          for ending in "${endings[@]}"; do compgen -f -X "!*.$ending" -- "$word"; done
        )
        ((COMP_CWORD > 1)) || words='validate run reduce blame'
      fi
      ;;
  esac
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "${words:-}" -- "$word")
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
  if [[ ${COMPREPLY[*]} == *llvm: ]]; then
    compopt -o nospace 2>/dev/null
  fi
}

complete -o default -F _gcn_mirfix gcn-mirfix
