"""press_tab.py bash|zsh FOLDER TYPED...

In the shell, on a terminal and with the completions in FOLDER, types `tjoin TYPED` and Tab. Prints
what then follows `tjoin` on the line, less the space or slash that ends a completed word.
"""

import os
import pty
import re
import sys

# In both, Ctrl-T shows the line between << and >>, and clears it.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile", "-i"],
        r"""source "$FOLDER/tjoin.bash"
        show() { echo "<""<$READLINE_LINE>>"; READLINE_LINE=; }; bind -x '"\C-t": show'""",
    ),
    "zsh": (
        ["zsh", "-f", "-i"],
        r"""fpath=("$FOLDER" $fpath); autoload compinit; compinit -u -D; bindkey -e
        show() { print -r "<""<$BUFFER>>"; BUFFER=; }; zle -N show; bindkey '^T' show""",
    ),
}


def line_after(terminal, keys):
    os.write(terminal, f"{keys}\x14".encode())
    shown = b""
    while not (found := re.search(rb"<<(.*)>>", shown)):
        shown += os.read(terminal, 4096)
    return found[1].decode()


def main(shell, folder, *typed):
    command, setup = SHELLS[shell]
    child, terminal = pty.fork()
    if not child:
        settings = {"FOLDER": folder, "TERM": "vt100", "HISTFILE": "", "INPUTRC": os.devnull}
        os.execvpe(command[0], command, os.environ | settings)
    line_after(terminal, f"{setup}\n")
    for words in typed:
        print(line_after(terminal, f"tjoin {words}\t").removeprefix("tjoin ").rstrip(" /"))


main(*sys.argv[1:])
