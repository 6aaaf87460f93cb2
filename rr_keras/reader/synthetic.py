"""Generated passages for the demo. Each tells of several people, so the question matters."""

import random

from rr_keras.reader.questions import Label, Question

_NAMES = (
    "Ada Bruno Carmen Dmitri Elif Farid Greta Hiro Ines Jonas Kofi Lena Mateo Nadia Omar Priya "
    "Quentin Rosa Sven Tomas Uma Viktor Wanda Yusuf"
)
_PLACES = "Oslo,Lima,Accra,Kyoto,Porto,Cape Town,New Delhi,Quito,Riga,Tunis,San Juan,Perth"
_THINGS = "boat,bridge,clock,kiln,loom,mill,organ,tower,wagon,well"
_KINDS = "copper,stone,wooden,iron,small,red"
_SENTENCES = (
    "{name} built a {thing} in {place} in {year}.",
    "In {year}, {name} made a {thing} in {place}.",
    "While living in {place}, {name} finished a {thing} in {year}.",
)
_QUESTIONS = (
    ("What did {name} build?", "thing"),
    ("Where did {name} work?", "place"),
    ("When did {name} finish?", "year"),
    ("Who worked in {place}?", "name"),
)
_PEOPLE = 4


def generate(passages: int, seed: int) -> list[Question]:
    """Four questions to a passage, and ten passages to an article."""
    draw = random.Random(seed)
    questions = []
    for number in range(passages):
        facts = [
            {"name": name, "place": place, "thing": f"{kind} {thing}", "year": str(year)}
            for name, place, kind, thing, year in zip(
                draw.sample(_NAMES.split(), _PEOPLE),
                draw.sample(_PLACES.split(","), _PEOPLE),
                draw.sample(_KINDS.split(","), _PEOPLE),
                draw.sample(_THINGS.split(","), _PEOPLE),
                draw.sample(range(1850, 1900), _PEOPLE),
                strict=True,
            )
        ]
        context = " ".join(draw.choice(_SENTENCES).format(**fact) for fact in facts)
        for wording, slot in _QUESTIONS:
            fact = draw.choice(facts)
            label = Label(fact[slot], context.index(fact[slot]))
            id_ = f"synthetic-{seed}-{number:05}-{slot}"
            questions.append(
                Question(id_, wording.format(**fact), context, (label,), str(number // 10))
            )
    return questions
