#!/usr/bin/env bash
# Completion for lumenfit. The words come from the command's own help; anything else is completed as a file's name.

# The first words of the list that follows the line $1.
_lumenfit_list() {
    sed -n "/^$1/,/^[A-Z]/s/^  \([a-z][-a-z0-9]*\)  .*/\1/p"
}

_lumenfit() {
    local program=${1/#\~/$HOME} word=$2 choices=
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | _lumenfit_list Usage:) --help --version"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -En 's/^  (-., |    )(--[-a-z0-9]+).*/\2/p')
    elif [[ $3 == phantom ]]; then
        choices=$("$program" phantom --help | _lumenfit_list Kinds:)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lumenfit lumenfit
