"""Tables as LaTeX that needs no package, and compiles alone or under \\input."""

import re
import unicodedata
from collections.abc import Sequence

from rr_keras.reporting import wording
from rr_keras.reporting.table import Table

# \begin{document} sets \@nodocument to \relax, which tells whether a paper has already begun.
_OPENING = r"""% Compile this file alone, or \input it into a paper.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\rrkerasend{}
\else
  \documentclass{article}
  \setlength{\textwidth}{17.5cm}\setlength{\oddsidemargin}{-0.7cm}
  \def\rrkerasend{\end{document}}
  \begin{document}
\fi
"""
_SPECIAL = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},  # \\[ and \\* are commands.
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "±": r"$\pm$",
    "Δ": r"$\Delta$",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "–": r"\textendash{}",
    "’": "'",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))


def render(tables: Sequence[Table]) -> str:
    # LaTeX holds few waiting floats, so a study of many groups must flush them.
    floats = "\\ifx\\rrkerasend\\empty\\else\\clearpage\\fi\n".join(map(_float, tables))
    return f"{_OPENING}{floats}\\rrkerasend\n"


def _float(table: Table) -> str:
    header = wording.headings(table)
    stacked = [r"\shortstack[r]{" + _escape(name).replace(" ", r"\\", 1) + "}" for name in header]
    stacked[-2] = _escape(header[-2])
    rows = []
    for line in table.lines:
        label, *figures = wording.cells(table, line)
        signed = (re.sub(r"[-+]", r"$\g<0>$", _escape(figure)) for figure in figures)
        rows.append([r"\raggedright " + _escape(label).replace(r"\_", r"\_\allowbreak "), *signed])
    caption = f"{wording.title(table)}. {wording.caption(table)} {wording.key(table)}"
    lines = [
        r"\begin{table*}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}\renewcommand{\arraystretch}{1.15}",
        r"\begin{tabular}{@{}p{0.26\textwidth}" + "r" * (len(header) - 2) + "l@{}}",
        r"\hline\noalign{\smallskip}",
        " & ".join(stacked) + r" \\ \hline",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\hline",
        r"\end{tabular}",
        rf"\caption{{{_escape(caption)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _escape(text: str) -> str:
    escaped = "".join(map(_character, wording.one_line(text)))
    return re.sub(r"-(?=-)", "-{}", escaped)  # Two hyphens would join into a dash.


def _character(character: str) -> str:
    if character in _SPECIAL or character.isascii():
        return _SPECIAL.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(character):04X})"  # pdfLaTeX stops at a character that its fonts lack.
