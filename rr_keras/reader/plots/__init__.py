"""The paper's figures. Each function returns a Matplotlib `Figure`, and none uses pyplot."""

from rr_keras.reader.plots.internals import attention, gates
from rr_keras.reader.plots.scores import breakdown, f1_by_kind

__all__ = ["attention", "breakdown", "f1_by_kind", "gates"]
