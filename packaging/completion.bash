# Bash completion for binhls. Commands, options and their values all come from --help, whose layout
# cli/help.h describes. Where it offers nothing, bash completes file names.

# _binhls_items BINHLS [COMMAND]: the help, with each item on one line.
_binhls_items() {
    "$@" --help 2>/dev/null | sed -zE 's/\n {3,}/ /g'
}

# _binhls_values ITEM: the choices of "--mode static|paged", or the built-in names.
_binhls_values() {
    if [[ $1 =~ --[a-z-]+\ ([a-z]+(\|[a-z]+)+)\  ]]; then
        echo "${BASH_REMATCH[1]//|/ }"
    elif [[ $1 =~ Built\ in:\ (.*) ]]; then
        echo "${BASH_REMATCH[1]//,/}"
    fi
}

_binhls() {
    local binhls=${1/#\~\//$HOME/} word=${COMP_WORDS[COMP_CWORD]}
    local before=("${COMP_WORDS[@]:0:COMP_CWORD}") items offers=''
    COMPREPLY=()
    [[ " ${before[*]} " != *' -- '* ]] || return 0

    # Bash makes three words of --mode=paged.
    [[ $word != = ]] || word=''
    [[ ${before[-1]} != = ]] || unset 'before[-1]'

    if ((COMP_CWORD == 1)) || [[ ${before[1]} == help ]]; then
        items=$(_binhls_items "$binhls")
        offers=$(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p' <<<"$items")
    else
        items=$(_binhls_items "$binhls" "${before[1]}")
        if [[ ${before[-1]} =~ ^--[a-z-]+$ ]]; then
            offers=$(_binhls_values "$(grep -E -e "^  ${before[-1]} " <<<"$items")")
        fi
    fi
    if [[ $word == -* ]]; then
        offers=$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$items")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}

complete -o default -F _binhls binhls
