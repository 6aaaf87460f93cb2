"""Inspections and runs whose right figures can be worked out by hand."""

import numpy as np

from rr_keras.reader import tokenization
from rr_keras.reader.analysis import ScoredRun
from rr_keras.reader.answer import Answer, Inspection
from rr_keras.reader.questions import Label, Question

# question, references, prediction
ROWS = [
    ("Who sailed?", ["Ada"], "ada!"),  # 100
    ("To whom was it sold, and when?", ["Bruno Silva", "Bruno"], "Bruno"),  # 100
    ("Whose boat sank?", ["Ines"], "Omar"),  # 0
    ("It cost $5 or $6 | <b>why</b>?", ["high harbour fees"], "fees"),  # 50
    ("Name the whole show somehow.", ["b c d e f g h i j k l"], "z"),  # 0
]


def scored(name="ours", rows=ROWS, synthetic=False):
    questions = [
        Question(f"id{n}", question, f"Passage {n}: {references[0]}", tuple(map(Label, references)))
        for n, (question, references, _) in enumerate(rows)
    ]
    return ScoredRun(name, questions, {f"id{n}": row[2] for n, row in enumerate(rows)}, synthetic)


def inspection(question, context, answer=None, hops=(1, 2), query=(1,), passage=(1,)):
    random = np.random.default_rng(0)
    q, c = ([t[a:b] for a, b in tokenization.token_spans(t)] for t in (question, context))
    answer = answer or c[0]
    start = context.index(answer)
    return Inspection(
        Answer(answer, start, start + len(answer), 0.5, context),
        c,
        q,
        {hop: hop * random.normal(size=(len(c), len(q))) for hop in hops},
        {hop: random.random((len(q), 6)) for hop in query},
        {hop: random.random((len(c), 6)) for hop in passage},
    )


def texts(figure):
    """What is written on the figure."""
    found = figure.findobj(lambda artist: hasattr(artist, "get_parse_math"))
    return [text.get_text() for text in found if text.get_text()]
