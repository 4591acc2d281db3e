# Completion for c4lab in fish.
function __c4lab_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    for found in ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
        if test "$found" = :files
            __fish_complete_path "$typed"
        else
            echo $found
        end
    end
end
complete -c c4lab -f -a '(__c4lab_complete)'
