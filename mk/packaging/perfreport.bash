# shellcheck shell=bash
# Completion for perfreport. Options and plugins come from the program, so a site's are included.

_perfreport_plugins() {
    "$1" -q plugins 2>/dev/null | cut -d' ' -f1
}

# Those of the plugin after -p, and the program's own.
_perfreport_options() {
    local i
    for ((i = 1; i < COMP_CWORD - 1; i++)); do
        case ${COMP_WORDS[i]} in
        -p | --plugin) "$1" -q plugins "${COMP_WORDS[i + 1]}" 2>/dev/null ;;
        esac
    done | cat - <("$1" --help) | sed -nE 's/^ +(-[a-zA-Z], )?(--[a-z0-9-]+).*/\2/p'
}

_perfreport() {
    local program=$1 word=$2 previous=$3 choices=
    COMPREPLY=()
    case $previous in
    -p | --plugin | plugins) choices=$(_perfreport_plugins "$program") ;;
    -f | --format) choices="pdf html png svg md json csv prom" ;;
    --fail-on) choices="info warning critical" ;;
    plugin) choices="new check" ;;
    --language) choices="python sh c" ;;
    *)
        if [[ $word == -* ]]; then
            choices=$(_perfreport_options "$program")
        elif ((COMP_CWORD == 1)); then
            choices="export init plugin plugins $(_perfreport_plugins "$program")"
            mapfile -t COMPREPLY < <(compgen -f -- "$word")
        fi
        ;;
    esac
    local choice
    for choice in $choices; do
        [[ $choice != "$word"* ]] || COMPREPLY+=("$choice")
    done
}

complete -o default -o filenames -F _perfreport perfreport
