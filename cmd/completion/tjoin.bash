# shellcheck shell=bash
# Completion for bash. The modes and options come from `tjoin [MODE] --list-options`.

# _tjoin_offer COMPGEN_ARGUMENT...: adds those that start with the caller's `word`.
_tjoin_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}

# _tjoin_offer_names -f|-d
_tjoin_offer_names() {
    compopt -o filenames 2>/dev/null
    _tjoin_offer "$1"
}

_tjoin() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 mode="" name argument i
    local -A modes=() arguments=()

    COMPREPLY=()
    while IFS=: read -r name _; do
        modes[$name]=1
    done < <("$program" --list-options 2>/dev/null)
    for ((i = 1; i < COMP_CWORD; i++)); do
        name=${COMP_WORDS[i]}
        if [[ $name == "then" ]]; then
            mode=""
        elif [[ -z $mode && -n $name && -n ${modes[$name]-} ]]; then
            mode=$name
        fi
    done
    if [[ -z $mode ]]; then
        _tjoin_offer -W "${!modes[*]}"
        [[ $word != -* ]] || _tjoin_offer -W "--help --version"
        return
    fi

    while IFS=: read -r name argument _; do
        arguments[$name]=$argument
    done < <("$program" "$mode" --list-options 2>/dev/null)
    # bash makes three words of --option=value.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    argument=${arguments[${previous:-none}]-}
    case $argument in
    FILE) _tjoin_offer_names -f ;;
    DIR) _tjoin_offer_names -d ;;
    *\|*) _tjoin_offer -W "${argument//|/ }" ;;
    "")
        if [[ $word == -* ]]; then
            _tjoin_offer -W "${!arguments[*]}"
        else
            _tjoin_offer_names -f
            ((${#COMPREPLY[@]})) || _tjoin_offer -W "then"
        fi
        ;;
    esac
}

complete -F _tjoin tjoin
