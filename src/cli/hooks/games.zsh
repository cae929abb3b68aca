# Completes games, their choices and files, and leaves the rest to the generated function.
_sower() {
    local typed="${words[1,CURRENT-1]} $QIPREFIX$PREFIX" ret=1 expl
    local -a candidates=(${(f)"$(${${(Q)words[1]}/#\~/$HOME} __complete "$typed" 2>/dev/null)"})
    local kind=$candidates[1]
    candidates=(${candidates[2,-1]})
    case $kind in
        (games)
            compset -P 1 '--[^=]#='
            _wanted games expl game compadd -a candidates && ret=0
            _files && ret=0
            ;;
        (choices)
            compset -P '*[:,=]'
            _wanted choices expl choice compadd -Q -S '' -- ${(M)candidates:#*=} && ret=0
            _wanted choices expl choice compadd -q -S ' ' -r ', ' -- ${candidates:#*=} && ret=0
            ;;
        (*) _sower_generated "$@" && ret=0 ;;
    esac
    return ret
}
