#compdef perfreport
# Options and plugins come from the program, so a site's are included.

local program=$words[1] plugin=$words[$words[(i)(-p|--plugin)]+1]
local -a plugins=(${${(f)"$($program -q plugins 2>/dev/null)"}%% *})

case $words[CURRENT-1] in
-p | --plugin | plugins) compadd -a plugins ;;
-f | --format) _sequence compadd - pdf html png svg md json csv prom ;;
--fail-on) compadd info warning critical ;;
-o | --out-dir | --plugin-dir) _files -/ ;;
plugin) compadd new check ;;
*)
    if [[ $PREFIX == -* ]]; then
        compadd -- $({
            $program --help
            [[ -z $plugin ]] || $program -q plugins $plugin
        } 2>/dev/null | sed -nE 's/^ +(-[a-zA-Z], )?(--[a-z0-9-]+).*/\2/p')
    else
        ((CURRENT > 2)) || compadd export init plugin plugins $plugins
        _files
    fi
    ;;
esac
