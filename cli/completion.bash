# shellcheck shell=bash
# Completes tensorvet's commands and options, which it reads from --help. Anything else is a file.
_tensorvet() {
  local words=
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p')
  elif [[ $2 == -* ]]; then
    words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '--[a-z-]+' | sort -u)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}
complete -o default -F _tensorvet tensorvet
