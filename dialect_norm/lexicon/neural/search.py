"""N-best decoding that can write only the words of a list."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from dialect_norm.core.arrays import spread
from dialect_norm.models.seq2seq.standalone.generation import padded

BATCH_WORDS = 192
LEAST_LIKELY = 1e-3  # a beginning that is less likely is given up, which keeps most beams narrow


class Trie:
    """Token sequences that end in the end mark. The arcs of state s are `starts[s]` up to `starts[s + 1]`."""

    def __init__(self, sequences: Sequence[Sequence[int]]) -> None:
        states: dict[tuple[int, int], int] = {}
        ends = []
        for sequence in sequences:
            state = 0
            for token in sequence:
                state = states.setdefault((state, token), len(states) + 1)
            ends.append(state)
        arcs = np.array(list(states), dtype=np.int64).reshape(-1, 2)
        order = np.argsort(arcs[:, 0], kind="stable")
        self.tokens, self.next = arcs[order, 1], order + 1
        self.starts = np.searchsorted(arcs[order, 0], np.arange(len(arcs) + 2))
        self.sequence = np.full(len(arcs) + 1, -1)  # the one that a state completes
        self.sequence[ends] = np.arange(len(ends))


@torch.inference_mode()
def beam_search(
    network: Any, sources: Sequence[Sequence[int]], trie: Trie, width: int
) -> list[list[tuple[int, float]]]:
    """For each source, up to `width` of the trie's sequences with their probabilities, best first.

    Probabilities are not rescaled to the list, so a word whose translation is not in it gets low ones.
    `generate` would keep every beam at full width, and ask Python for each one's allowed tokens.
    """
    config, device = network.config, network.device
    ids = padded(sources, config.pad_token_id).to(device)
    mask = ids != config.pad_token_id
    encoded = network.encoder(input_ids=ids, attention_mask=mask).last_hidden_state
    owners = np.arange(len(sources))
    states, scores = np.zeros_like(owners), np.zeros(len(owners))
    tokens, cache = np.full(len(owners), config.decoder_start_token_id), None
    found: list[list[tuple[int, float]]] = [[] for _ in sources]
    while len(owners):
        rows = torch.from_numpy(owners).to(device)
        output = network(
            encoder_outputs=(encoded[rows],),
            attention_mask=mask[rows],
            decoder_input_ids=torch.from_numpy(tokens[:, None]).to(device),
            cache=cache,
            use_cache=True,
        )
        logs = output.logits[:, -1].float().log_softmax(-1).cpu().numpy()  # [beams, vocabulary]
        fans = trie.starts[states + 1] - trie.starts[states]
        parents = np.repeat(np.arange(len(states)), fans)
        arcs = spread(trie.starts[states], fans)
        totals = scores[parents] + logs[parents, trie.tokens[arcs]]
        kept = np.flatnonzero(totals >= np.log(LEAST_LIKELY))
        kept = kept[np.lexsort((-totals[kept], owners[parents[kept]]))]
        sorted_owners = owners[parents[kept]]
        kept = kept[np.arange(len(kept)) - np.searchsorted(sorted_owners, sorted_owners) < width]
        complete = trie.sequence[trie.next[arcs[kept]]]
        for row, sequence in zip(kept[complete >= 0], complete[complete >= 0], strict=True):
            found[owners[parents[row]]].append((int(sequence), float(np.exp(totals[row]))))
        kept = kept[complete < 0]
        owners, scores = owners[parents[kept]], totals[kept]
        states, tokens = trie.next[arcs[kept]], trie.tokens[arcs[kept]]
        cache = output.cache
        cache.reorder_cache(torch.from_numpy(parents[kept]).to(device))
    return [sorted(best, key=lambda pair: -pair[1])[:width] for best in found]
