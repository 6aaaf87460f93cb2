"""Simulated studies whose truth is known. Prints the table of docs/tables.md:

python -m tests.reporting.simulation
"""

from dataclasses import dataclass, replace

import numpy as np

from rr_keras.reporting import statistics

# The number of questions in each article of the SQuAD v1.1 dev set.
SQUAD_SIZES = (
    *(810, 247, 112, 511, 197, 268, 479, 180, 108, 124, 217, 215, 247, 106, 242, 243),
    *(183, 182, 136, 106, 108, 116, 264, 295, 407, 245, 129, 238, 197, 98, 113, 112),
    *(96, 297, 319, 176, 228, 231, 104, 295, 153, 291, 189, 200, 187, 191, 172, 206),
)
TRUE_LOSSES = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class World:
    """Thirteen variants, equally good on average. Spreads are standard deviations in F1 points."""

    seeds: int = 3
    reference_seeds: int = 3
    seed_spreads: tuple = (0.3,) * 13  # of a run as a whole; the reference's comes first
    correlation: float = 0  # of the same seed's effect in two variants
    heavy_tails: bool = False
    article_spread: float = 0.5  # of a variant's knack for an article
    question_spread: float = 10  # of its knack for a question
    run_question_spread: float = 22  # of one run's luck with a question
    sizes: tuple = SQUAD_SIZES

    def draw(self, random):
        sizes, most_seeds = np.array(self.sizes), max(self.seeds, self.reference_seeds)
        shape = (len(self.seed_spreads), most_seeds, len(sizes))
        own = random.standard_t(3, shape[:2]) if self.heavy_tails else random.normal(size=shape[:2])
        shared = random.normal(size=most_seeds)
        effect = self.correlation**0.5 * shared + (1 - self.correlation) ** 0.5 * own
        knack = np.sqrt(self.article_spread**2 + self.question_spread**2 / sizes)
        scores = (
            random.normal(70, 5, len(sizes))  # Some articles are hard for everyone.
            + (effect * np.array(self.seed_spreads)[:, None])[..., None]
            + random.normal(size=(shape[0], 1, len(sizes))) * knack
            + random.normal(size=shape) * self.run_question_spread / np.sqrt(sizes)
        )
        others = {f"row {n}": runs[: self.seeds] for n, runs in enumerate(scores[1:])}
        return {"full": scores[0, : self.reference_seeds], **others}


@dataclass(frozen=True)
class Rates:
    false_verdict: float  # share of studies with one or more
    coverage: float
    power: dict  # true loss: share of rows called worse


def simulate(world, studies):
    random, sizes = np.random.default_rng(0), np.array(world.sizes)
    count = statistics.LEAST_COMPARISONS
    tables = [statistics.compare(world.draw(random), "full", sizes) for _ in range(studies)]
    rows = [row for table in tables for row in table.values()]
    false = [any(row.verdict(count) != "unresolved" for row in t.values()) for t in tables]
    covered = [low <= 0 <= high for low, high in (row.interval() for row in rows)]
    # Lowering all of a variant's scores moves its estimate and nothing else.
    found = {
        loss: [replace(row, estimate=row.estimate - loss).verdict(count) for row in rows[::5]]
        for loss in TRUE_LOSSES
    }
    power = {loss: verdicts.count("worse") / len(verdicts) for loss, verdicts in found.items()}
    return Rates(np.mean(false), np.mean(covered), power)


_ERRATIC = (0.3,) * 8 + (5,) * 5
WORLDS = {
    "2 seeds": World(2, 2),
    "3 seeds": World(),
    "5 seeds": World(5, 5),
    "10 seeds": World(10, 10),
    "2 seeds against the reference's 5": World(2, 5),
    "5 seeds against the reference's 2": World(5, 2),
    "Seed spread 0": World(seed_spreads=(0,) * 13),
    "Seed spread 1": World(seed_spreads=(1,) * 13),
    "Seed spread 1, 2 seeds": World(2, 2, (1,) * 13),
    "Seed spread 1, correlated 0.7 between variants": World(3, 3, (1,) * 13, correlation=0.7),
    "Heavy-tailed seed effects (t, 3 degrees)": World(heavy_tails=True),
    "Reference's seed spread 1.2": World(seed_spreads=(1.2,) + (0.3,) * 12),
    "Every other seed spread 1.2": World(seed_spreads=(0.3,) + (1.2,) * 12),
    "Five rows with seed spread 5": World(seed_spreads=_ERRATIC),
    "The same, 2 seeds": World(2, 2, _ERRATIC),
    "The same, 2 seeds against 5": World(2, 5, _ERRATIC),
    "Article spread 3": World(article_spread=3),
    "Article spread 3, 10 seeds": World(10, 10, article_spread=3),
    "Article spread 3, 5 articles": World(article_spread=3, sizes=SQUAD_SIZES[:5]),
    "Seeds only (as perplexity), spread 1": World(3, 3, (1,) * 13, 0, False, 0, 0, 0, (1,)),
}

if __name__ == "__main__":
    losses = " | ".join(f"Finds −{loss}" for loss in TRUE_LOSSES)
    print(f"| Study | Any false verdict | Coverage | {losses} |")
    print("| --- |" + " ---: |" * (2 + len(TRUE_LOSSES)))
    for name, world in WORLDS.items():
        rates = simulate(world, studies=3000)
        power = " | ".join(f"{share:.0%}" for share in rates.power.values())
        print(f"| {name} | {rates.false_verdict:.1%} | {rates.coverage:.1%} | {power} |")
