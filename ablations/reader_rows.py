"""Table 3 of Gong and Bowman (2017), with its dev scores, and our controls."""

from ablations.rows import Row


def _published(label: str, subclass: str, f1: float, exact_match: float) -> Row:
    return Row(label, subclass, {"f1": f1, "exact_match": exact_match})


def _control(label: str, subclass: str) -> Row:
    return Row(f"Control: {label}", subclass, in_all=False)


ROWS = {
    "bidaf": _published("1. BiDAF", "BiDAF", 77.3, 67.7),
    "bidaf_plus": _published("2. BiDAF, L2, similarity loss, span limit", "BiDAFPlus", 77.7, 68.6),
    "no_qrl": _published("3. No query ruminate layer (QRL)", "NoQRL", 78.7, 69.6),
    "no_crl": _published("4. No context ruminate layer (CRL)", "NoCRL", 78.9, 70.0),
    "qrl_lstm": _published("5. BiLSTM in QRL", "QRLWithLSTM", 79.4, 70.4),
    "crl_no_lstm": _published("6. No BiLSTM in CRL", "CRLNoLSTM", 74.0, 64.2),
    "qrl_blind_gate": _published("7. QRL gate blind to query", "QRLBlindGate", 78.8, 70.1),
    "crl_blind_gate": _published("8. CRL gate blind to context", "CRLBlindGate", 78.9, 70.3),
    "qrl_no_query": _published("9. No query in QRL", "QRLNoQuery", 63.3, 54.1),
    "crl_no_context": _published("10. No context in CRL", "CRLNoContext", 27.0, 9.4),
    "qrl_no_summary": _published("11. No summary in QRL", "QRLNoSummary", 79.2, 70.1),
    "crl_no_summary": _published("12. No summary in CRL", "CRLNoSummary", 79.2, 70.3),
    "full": _published("Ruminating Reader", "Full", 79.5, 70.6),
    "no_similarity": _control("no similarity loss", "NoSimilarity"),
    "early_similarity": _control("similarity loss from the first step", "EarlySimilarity"),
    "no_l2": _control("no L2", "NoL2"),
    "no_span_limit": _control("no span limit", "NoSpanLimit"),
    "bidaf_wide": _control("row 2 with the full model's parameter count", "BiDAFWide"),
    "three_hops": _control("three hops", "ThreeHops"),
}
