# Bash completion for queuescope.
_queuescope() {
    local current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --config | --out)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
        return
        ;;
    --theme) words="light dark" ;;
    --format)
        words="text json"
        [ "$command" != check ] || words+=" prometheus"
        [ "$command" != jobs ] || words+=" csv"
        ;;
    --state) words="ready scheduled blocked running failed finished" ;;
    --page) words="overview queues charts capacity kinds workers schedules jobs incidents database sessions vacuum indexes
        limits upgrades checks journal" ;;
    --incident) words=$(queuescope demo --list 2>/dev/null | cut -d ' ' -f 1) ;;
    --for | --last | --interval | --size | --listen | --set | --queue | --kind | --id | --error | --match | --older-than | --field | --since | --until | --set-field | --limit | --rate | --run) ;;
    *)
        case $command in
        demo) words="--incident --list --serve --wall --theme" ;;
        check) words="--for --format" ;;
        fix) words="--apply --undo --no-undo --set --format" ;;
        jobs)
            words="--queue --state --kind --id --error --match --field --since --until --older-than --limit --for --payloads --reveal --format"
            words+=" --retry --run-now --clone --cancel --delete --redrive --set-field --accept-failures --rate --all --no-undo --apply"
            words+=" --undo --run --runs --restore-unsettled"
            ;;
        snapshot) words="--out --for --size --page --wall --theme" ;;
        report) words="--out --for --last --theme" ;;
        mark) ;;
        serve) words="--listen" ;;
        *) words="--wall --theme --version" ;;
        esac
        words+=" --config --interval --help"
        [ "$COMP_CWORD" -gt 1 ] || words+=" demo check fix jobs mark snapshot report serve"
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -F _queuescope queuescope
