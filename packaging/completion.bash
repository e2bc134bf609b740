# shellcheck shell=bash
# Completes commands, options and their choices from the program's own help, and else file names.

_benchgate() {
    local program=$1 current=$2 previous=$3 words

    if [[ $COMP_CWORD -eq 1 ]]; then
        words="--help --version $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([^ ]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        words="--help $("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n '/^Options:/,/^$/s/^  \(--[a-z-]*\).*/\1/p')"
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n "s/^  $previous \([a-z-]*|[a-z|-]*\).*/\1/p" | tr '|' ' ')
    elif [[ $COMP_CWORD -eq 2 && $previous == db ]]; then
        words=$("$program" db --help | sed -n '/^Usage:/,/^$/s/^  benchgate db \([a-z|]*\).*/\1/p' |
            tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words:-}" -- "$current")
}

complete -o default -F _benchgate benchgate
