"""Completion for bash, zsh and fish, over click's protocol."""

import os
import re
from typing import TYPE_CHECKING, Any

from click import shell_completion as shells

if TYPE_CHECKING:
    from .candidates import Candidate

# Bash cuts its own words at : and =, and quotes nothing; so it sends the line as it was typed,
# with the piece that it is about to replace, and gets back that piece ready to insert.
_BASH = """\
%(complete_func)s() {
    local kind value
    COMPREPLY=()
    while IFS= read -r value; do
        kind=${value%%%%,*}
        case $kind in
            file) compopt -o default ;;
            plain) COMPREPLY+=("${value#*,}") ;;
            open) COMPREPLY+=("${value#*,}"); compopt -o nospace ;;
        esac
    done < <(_FIGHTLOG_LINE=${COMP_LINE:0:COMP_POINT} _FIGHTLOG_PIECE=$2 \\
        %(complete_var)s=bash_complete "${1/#\\~\\//$HOME/}" 2>/dev/null)
    return 0
}
complete -o nosort -F %(complete_func)s %(prog_name)s 2>/dev/null ||
    complete -F %(complete_func)s %(prog_name)s
"""
_GLOBAL = {
    "--log": "The log.",
    "--fight": "Not the current fight.",
    "--user": "Who gives the command.",
    "--key": "Safe to send twice.",
    "--if-seal": "Only if the fight has not moved on.",
    "--json": "Print JSON.",
    "--version": "",
    "--help": "",
}


def register() -> None:
    for shell in (_Bash, _Zsh, _Fish):
        shells.add_completion_class(shell)


def shell_candidates(words: list[str], partial: str) -> list["Candidate"]:
    """`words` follow `fightlog`. A log is read, if there is one, and never made."""
    from ...core.app.session import Session
    from .candidates import Candidate, candidates, file_candidates, matching
    from .choices import Lookup

    given = {f"--{name}": os.environ.get(f"FIGHTLOG_{name.upper()}") for name in ("log", "fight")}
    given |= dict.fromkeys(("--user", "--key", "--if-seal"))
    words, pending, head = words[:], "", ""
    while words and (pending or words[0].startswith("-")):
        word = words.pop(0)
        name, equals, value = (pending, "=", word) if pending else word.partition("=")
        pending = name if name in given and not equals else ""
        if name in given and equals:
            given[name] = os.path.expandvars(value) if name == "--log" else value
    if not words and not pending and partial.startswith("-"):
        pending, equals, value = partial.partition("=")
        if not equals or pending not in given:
            return [Candidate(o, o, note) for o, note in _GLOBAL.items() if o.startswith(partial)]
        head, partial = f"{pending}=", value
    if pending == "--log":
        return file_candidates(partial)
    session = Session(given["--log"] or "fightlog.db", given["--fight"] or None)
    try:
        if pending:
            found = matching(Lookup(session).fights() if pending == "--fight" else {}, partial)
            return [Candidate(head + c.word, c.shown) for c in found]
        return candidates(Lookup(session), words, partial)
    finally:
        session.close()


class _Shell(shells.ShellComplete):
    def complete(self) -> str:
        try:
            return super().complete()
        except Exception:  # A complaint would land in the middle of the line being typed.
            return ""

    def get_completions(self, args: list[str], incomplete: str) -> list[Any]:
        from ...core.text.escaping import printable

        found = [c for c in shell_candidates(args, incomplete) if printable(c.word) == c.word]
        if any(c.is_file for c in found):
            return [shells.CompletionItem(incomplete, "file")]
        return [item for c in found if (item := self.item(c, incomplete))]

    def item(self, candidate: "Candidate", partial: str) -> Any:
        from ...core.text.escaping import printable

        return shells.CompletionItem(candidate.word, help=printable(candidate.note) or None)


class _Zsh(_Shell, shells.ZshComplete):
    pass


class _Fish(_Shell, shells.FishComplete):
    pass


class _Bash(_Shell, shells.BashComplete):
    source_template = _BASH
    # What bash keeps of the last word, and the quote that is open. None without the script above.
    _kept: str | None = None
    _quote = ""

    def source(self) -> str:
        return self.source_template % self.source_vars()

    def get_completion_args(self) -> tuple[list[str], str]:
        from ...core.language.unfinished import unfinished

        line = os.environ.get("_FIGHTLOG_LINE")
        if line is None:
            return super().get_completion_args()
        typed = unfinished(line)
        kept = unfinished(line.removesuffix(os.environ.get("_FIGHTLOG_PIECE", "")))
        if typed is None or kept is None:
            raise ValueError(line)
        self._kept, self._quote = kept.partial, typed.quote
        return typed.words[1:], typed.partial

    def item(self, candidate: "Candidate", partial: str) -> Any:
        if self._kept is None:
            return super().item(candidate, partial)
        piece = _escaped(candidate.word[len(self._kept) :], self._quote)
        closed = candidate.is_whole and not candidate.in_list
        return shells.CompletionItem(piece, "plain" if closed else "open")


def _escaped(text: str, quote: str) -> str:
    """So that bash takes it literally, inside that quote."""
    if quote == "'":
        return text.replace("'", "'\\''")
    if quote == '"':
        return re.sub(r'(["\\$`])', r"\\\1", text).replace("!", '"\\!"')
    return re.sub(r"([^\w,./:=+@%\x80-\U0010ffff-])", r"\\\1", text)
