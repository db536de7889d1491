# Completion of ttgrid for bash.
_ttgrid() {
    local words=
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --arch) words="wormhole blackhole" ;;
    --grid | --socket) ;;
    *) words="--arch --grid --socket --help --version" ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}")
}
complete -o default -F _ttgrid ttgrid
