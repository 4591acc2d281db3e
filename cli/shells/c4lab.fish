# Completion for c4lab in fish.
function __c4lab_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    for found in ($program __complete $words[2..] "$typed" 2>/dev/null)
        if test "$found" = :files
            complete -C "__c4lab_no_such_command $typed" # fish's own completion of paths
        else
            echo $found
        end
    end
end
complete -c c4lab -f -a '(__c4lab_complete)'
