"""The paper's equations in NumPy: one question at a time, no padding, no shortcuts.

Each row of Table 3 is written from Appendix A.1 by its name, without reading the switches.
Our additions to the model are named likewise.
"""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    return np.exp(x - x.max()) / np.exp(x - x.max()).sum()


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


class Equations:
    def __init__(self, name, weights, additions=()):
        self.name, self.weights, self.used, self.seen = name, weights, set(), {}
        self.additions = additions

    def w(self, name):
        self.used.add(name)
        return self.weights[name].astype(np.float64)

    def embed(self, batch, word):
        characters = self.w("characters/table")[batch["characters"][word]]
        kernel, bias = self.w("characters/kernel"), self.w("characters/bias")
        responses = [np.tensordot(characters[t : t + 5], kernel) + bias for t in range(12)]
        row, table = batch["word_rows"][word], self.w("words/table")
        vector = batch["word_vectors"][word] if row < 0 else table[row]
        x = np.concatenate([np.maximum(responses, 0).max(axis=0), vector])
        for layer in ("highway1", "highway2"):
            h = np.maximum(x @ self.w(f"{layer}/kernel") + self.w(f"{layer}/bias"), 0)
            t = sigmoid(x @ self.w(f"{layer}/gate_kernel") + self.w(f"{layer}/gate_bias"))
            x = t * h + (1 - t) * x
        return x

    def matches(self, batch, word, other, passage):
        if "match_features" not in self.additions:
            return []
        lower, stem = batch["word_keys"].T
        found = [word in other, lower[word] in lower[other], stem[word] in stem[other]]
        rarity = 1 / max(1, list(stem[passage]).count(stem[word]))
        return 2 * np.array([*found, rarity, found[2] * rarity])

    def self_attend(self, states):
        if "self_attention" not in self.additions:
            return states
        a, k = (self.w(f"modelling/self_attention/{n}_kernel") for n in ("asking", "key"))
        means = np.array([softmax(states @ k @ (state @ a)) @ states for state in states])
        return np.hstack([states, means, states * means])

    def lstm(self, prefix, inputs):
        w, u, b = (
            self.w(f"{prefix}/lstm_cell/{n}") for n in ("kernel", "recurrent_kernel", "bias")
        )
        h = c = np.zeros(len(u))
        outputs = []
        for x in inputs:
            i, f, g, o = np.split(x @ w + h @ u + b, 4)
            c = sigmoid(f) * c + sigmoid(i) * np.tanh(g)
            h = sigmoid(o) * np.tanh(c)
            outputs.append(h)
        return np.array(outputs)

    def bilstm(self, prefix, inputs):
        forward = self.lstm(f"{prefix}/forward", inputs)
        return np.hstack([forward, self.lstm(f"{prefix}/backward", inputs[::-1])[::-1]])

    def flow(self, prefix, hop, context, query):
        w = self.w(f"{prefix}/kernel")[:, 0]
        scores = np.array([[w @ np.hstack([c, q, c * q]) for q in query] for c in context])  # 1
        self.seen[f"interaction_{hop}"] = scores
        attended = np.array([softmax(row) @ query for row in scores])
        focus = softmax(scores.max(axis=1)) @ context
        return np.hstack([context, attended, context * attended, context * focus])  # 2

    def ruminate(self, hop, side, s, encoding):
        layer = "qrl" if side == "query" else "crl"
        prefix, name = f"rumination{hop}/{side}", self.name
        if name == f"no_{layer}":
            return encoding
        tiled = np.broadcast_to(s, encoding.shape)
        total = np.tile(self.w(f"{prefix}/bias"), (len(encoding), 1))
        if name != f"{layer}_no_summary":  # 30-35
            if name == "qrl_lstm" if side == "query" else name != "crl_no_lstm":
                tiled = self.bilstm(f"{prefix}/lstm", tiled)
            total += tiled @ self.w(f"{prefix}/summary_kernel")
        if name not in (f"{layer}_blind_gate", f"{layer}_no_{side}"):  # 18-29
            total += encoding @ self.w(f"{prefix}/encoding_kernel")
        z, f = np.split(total, 2, axis=1)
        z, f = np.tanh(z), sigmoid(f)
        self.seen[f"{side}_gate_{hop}"] = f
        return (1 - f) * z if name == f"{layer}_no_{side}" else f * encoding + (1 - f) * z

    def outputs(self, batch, row):
        c, q = ([word for word in batch[side][row] if word] for side in ("context", "question"))
        context, query = first_context, first_query = [
            self.bilstm(
                "encoder",
                [np.hstack([self.embed(batch, w), self.matches(batch, w, other, c)]) for w in own],
            )
            for own, other in ((c, q), (q, c))
        ]
        hops = 1 if self.name.startswith("bidaf") else 3 if self.name == "three_hops" else 2
        for hop in range(1, hops):
            g = self.flow(f"rumination{hop}/attention", hop, context, query)
            states = self.bilstm(f"rumination{hop}/summarization/lstm", g)
            d = states.shape[1] // 2
            s = np.hstack([states[-1, :d], states[0, d:]])
            query = self.ruminate(hop, "query", s, query)
            s = states if "local_summary" in self.additions else s
            context = self.ruminate(hop, "context", s, context)
        g = self.flow("attention", hops, context, query)
        m_start = self.bilstm(
            "modelling/upper", self.self_attend(self.bilstm("modelling/lower", g))
        )
        m_end = self.bilstm("output/end_lstm", m_start)
        start = np.hstack([g, m_start]) @ self.w("output/start_kernel")[:, 0]  # 9
        end = np.hstack([g, m_end]) @ self.w("output/end_kernel")[:, 0]  # 10
        bag = first_query.mean(axis=0)  # 13
        similarity = sum(cosine(first_context[x.argmax()], bag) for x in (start, end))  # 14
        return {**self.seen, "start_logits": start, "end_logits": end, "similarity": similarity}

    def loss(self, batch, l2_weight, phase):
        share = {"bidaf": 0, "no_similarity": 0, "early_similarity": 1}.get(self.name, phase)
        each = []
        for row in range(len(batch["context"])):
            out = self.outputs(batch, row)
            chances = [
                softmax(out[f"{side}_logits"])[batch[side][row]] for side in ("start", "end")
            ]
            each.append(-np.log(chances).sum() + share * out["similarity"])
        kernels = [n for n in self.weights if not n.endswith(("bias", "table"))]
        squares = sum((self.w(name) ** 2).sum() for name in kernels)
        return np.mean(each) + (self.name not in ("bidaf", "no_l2")) * l2_weight * squares / 2
