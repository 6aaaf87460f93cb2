"""The rows of Table 3, as Appendix A.1 defines them, and our controls."""

from dataclasses import replace

from rr_keras.reader.config import CRL, QRL
from rr_keras.reader.model import RuminatingReader


class Full(RuminatingReader):
    """Table 3, last row."""


class BiDAFPlus(RuminatingReader):
    """Table 3, row 2: one hop, with L2, the similarity loss and the span limit."""

    hops = 1


class BiDAF(BiDAFPlus):
    """Table 3, row 1: one hop and none of the three."""

    l2_loss = False
    similarity_loss = False
    span_limit = None


class NoQRL(RuminatingReader):
    """Table 3, row 3: the second hop reads the original query encoding."""

    query_ruminate = None


class NoCRL(RuminatingReader):
    """Table 3, row 4: the second hop reads the original context encoding."""

    context_ruminate = None


class QRLWithLSTM(RuminatingReader):
    """Table 3, row 5: a BiLSTM runs over the query's tiled summary (Eqs. 15-17)."""

    query_ruminate = replace(QRL, summary_lstm=True)


class CRLNoLSTM(RuminatingReader):
    """Table 3, row 6: none runs over the context's."""

    context_ruminate = replace(CRL, summary_lstm=False)


class QRLBlindGate(RuminatingReader):
    """Table 3, row 7: z and f do not read the query (Eqs. 18-20)."""

    query_ruminate = replace(QRL, read_encoding=False)


class CRLBlindGate(RuminatingReader):
    """Table 3, row 8: z and f do not read the context (Eqs. 21-23)."""

    context_ruminate = replace(CRL, read_encoding=False)


class QRLNoQuery(RuminatingReader):
    """Table 3, row 9: the summary replaces the query (Eqs. 24-26)."""

    query_ruminate = replace(QRL, read_encoding=False, carry_encoding=False)


class CRLNoContext(RuminatingReader):
    """Table 3, row 10: the summary replaces the context (Eqs. 27-29)."""

    context_ruminate = replace(CRL, read_encoding=False, carry_encoding=False)


class QRLNoSummary(RuminatingReader):
    """Table 3, row 11: the query's z and f do not read the summary (Eqs. 30-32)."""

    query_ruminate = replace(QRL, read_summary=False)


class CRLNoSummary(RuminatingReader):
    """Table 3, row 12: nor do the context's (Eqs. 33-35)."""

    context_ruminate = replace(CRL, read_summary=False)


class NoSimilarity(RuminatingReader):
    """Control: no answer-question similarity loss."""

    similarity_loss = False


class EarlySimilarity(RuminatingReader):
    """Control: the similarity loss has its full weight from the first step, as in the paper."""

    phase_in_similarity = False


class NoL2(RuminatingReader):
    """Control: no L2 loss."""

    l2_loss = False


class NoSpanLimit(RuminatingReader):
    """Control: answers of any length."""

    span_limit = None


class BiDAFWide(BiDAFPlus):
    """Control: is it the second hop that helps, or only its parameters?"""

    match_full_size = True


class ThreeHops(RuminatingReader):
    """Control: the paper's future work. Each further hop has layers of its own."""

    hops = 3
