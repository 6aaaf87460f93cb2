"""Writes run folders with made-up scores."""

import json

import numpy as np

SIZES = (40, 25, 60, 35, 50, 30, 45, 55)


def write_run(study, variant, seed, score=70.0, sizes=SIZES, noise=1.0, result=None, **config):
    """A finished SQuAD run whose F1 lies near `score`, and whose EM is 10 lower."""
    f1 = score + noise * np.random.default_rng([seed, *variant.encode()]).normal(size=sum(sizes))
    budget = {"steps": 3000, "questions": 96000, "seconds": 600.0 + seed}
    measured = {"f1": f1.mean(), "exact_match": f1.mean() - 10, "budget": budget, "parameters": 123}
    names = {"dataset": "SQuAD v1.1", "vectors": "glove.6B.50d"}
    folder = _write(study, variant, seed, config, measured | names | (result or {}))
    scores = {"article_sizes": list(sizes), "f1": f1.tolist(), "exact_match": (f1 - 10).tolist()}
    (folder / "scores.json").write_text(json.dumps(scores))
    return folder


def write_ptb_run(study, variant, seed, perplexity):
    return _write(study, variant, seed, {"task": "ptb"}, {"test_perplexity": perplexity})


def _write(study, variant, seed, changes, result):
    folder = study / variant.replace("/", "_") / f"seed{seed}"
    folder.mkdir(parents=True)
    config = {"format_version": 1, "task": "squad", "preset": "small", "variant": variant}
    config |= {"seed": seed, "settings": {"steps": 3000}, "switches": {"hops": 2}, "sources": {}}
    config |= {"data": {"dev": "a" * 64, "synthetic": False}}
    (folder / "config.json").write_text(json.dumps(config | changes))
    (folder / "result.json").write_text(json.dumps({"hardware": "Abacus, 1 core"} | result))
    return folder
