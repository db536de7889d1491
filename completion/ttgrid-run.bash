# Completion of ttgrid-run for bash. The program itself lists its options and values; the command has its own.
_ttgrid_run() {
    local current=${COMP_WORDS[COMP_CWORD]} program=${COMP_WORDS[0]} words
    mapfile -t words < <("${program/#\~/$HOME}" __complete "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
    if [[ ${words[0]} == [0-9]* ]]; then
        if declare -F _command_offset >/dev/null; then _command_offset "${words[0]}"; fi
    elif [[ ${words[0]} == -* && $current != -* ]]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$current")
    else
        mapfile -t COMPREPLY < <(compgen -W "${words[*]}" -- "$current")
    fi
}
complete -o default -F _ttgrid_run ttgrid-run
