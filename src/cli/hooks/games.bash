# Completes games, their choices and files, and leaves the rest to the generated function.
_sower() {
    local kind candidate typed=$2
    # Bash replaces only the text after the last character of COMP_WORDBREAKS, which has `:` and `=` but no comma.
    local kept=${typed%"${typed##*[:,=]}"}
    COMPREPLY=()
    {
        IFS= read -r kind
        while IFS= read -r candidate; do
            COMPREPLY+=("$kept$candidate")
        done
    } < <("${1/#\~/$HOME}" __complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
    case $kind in
        games | files)
            compopt -o filenames 2>/dev/null
            while IFS= read -r candidate; do
                COMPREPLY+=("$candidate")
            done < <(compgen -f -- "$typed")
            ;;
        choices)
            compopt +o default +o bashdefault 2>/dev/null
            if [[ ${COMPREPLY[0]-} == *= ]]; then
                compopt -o nospace 2>/dev/null
            fi
            ;;
        *) _sower_generated "$@" ;;
    esac
    return 0
}
