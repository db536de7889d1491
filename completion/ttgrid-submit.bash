# Completion of ttgrid-submit for bash. The program itself lists its commands, options and values.
_ttgrid_submit() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} words
    program=${program/#\~/$HOME}
    if ((COMP_CWORD == 1)); then
        words="$("$program" __complete 2>/dev/null) --help --version"
    else
        words=$("$program" __complete "${COMP_WORDS[1]}" "$previous" 2>/dev/null)
        # Options are offered only after a dash, so that file names come first.
        [[ $current == -* ]] || words=$(grep -v '^-' <<<"$words")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _ttgrid_submit ttgrid-submit
