# Completes games and their choices. Fish offers files as well unless it is told not to.
function __fish_sower_ask
    set -l program (string replace -r '^~' -- $HOME (commandline -opc)[1])
    command -q $program; and command $program __complete (commandline -cp | string collect) 2>/dev/null
end

function __fish_sower_wants
    set -l answer (__fish_sower_ask)
    test "$answer[1]" = $argv[1]
end

function __fish_sower_candidates
    set -l typed (commandline -ct | string unescape | string replace -r -- '^--[^=]*=' '')
    set -l kept (string replace -r -- '[^:,=]*$' '' "$typed")
    for candidate in (__fish_sower_ask)[2..]
        printf '%s\n' "$kept$candidate"
    end
end

complete -c sower -n '__fish_sower_wants games' -a '(__fish_sower_candidates)'
complete -c sower -n '__fish_sower_wants choices' -f -a '(__fish_sower_candidates)'
complete -c sower -n '__fish_sower_wants games' -l from -r -a '(__fish_sower_candidates)'
complete -c sower -n '__fish_sower_wants choices' -l from -r -f -a '(__fish_sower_candidates)'
