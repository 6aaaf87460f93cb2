"""The density-matrix language model of Wang, Ren, Tian and Liang (2019), and its baselines."""

from rr_keras.density_lm.trained import LanguageModel, ScoredText, load

__all__ = ["LanguageModel", "ScoredText", "load"]
