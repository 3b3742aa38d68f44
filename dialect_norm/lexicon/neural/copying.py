"""Starting weights with which an untrained network already copies its source."""

from typing import Any

import torch

EMBEDDING = 0.3  # T5's embeddings start at 1, which is too large for AdamW to move in a short run
QUIET = 0.1  # of the layers that are not part of the circuit, at the start
SHARPNESS = 0.4


@torch.no_grad()
def start_by_copying(network: Any) -> None:
    """Wire the decoder to look for the two letters it has just written, and to write the one that follows.

    T5's cross-attention knows no positions, and takes thousands of steps to find this circuit by itself.
    `new_byte_model` has pointed each head of self-attention at a neighbour.
    """
    width, size, heads = network.config.d_model, network.config.d_kv, network.config.num_heads
    if heads < 4:
        return
    network.shared.weight *= EMBEDDING
    network.decoder.final_layer_norm.weight /= EMBEDDING
    for name, weight in network.named_parameters():
        if name.endswith((".o.weight", ".wo.weight")):
            weight *= QUIET
    # Two views of a letter, and two places in the state for the letters that come one and two before.
    first, second, one_back, two_back = torch.nn.init.orthogonal_(torch.empty(width, width)).split(size)[:4]
    encoder, decoder = (stack.block[0].layer[0].SelfAttention for stack in (network.encoder, network.decoder))
    for attention, head, view, place in (
        (encoder, 0, first, one_back),
        (encoder, 2, second, two_back),
        (decoder, 0, second, two_back),
    ):
        rows = slice(head * size, (head + 1) * size)
        attention.q.weight[rows], attention.v.weight[rows] = 0, view
        attention.o.weight[:, rows] = 2.5 * EMBEDDING * place.T
    cross = network.decoder.block[0].layer[1].EncDecAttention
    scale = SHARPNESS * (32 / size) ** 0.5
    cross.q.weight.copy_(scale * (first + two_back / 3).repeat(heads, 1))
    cross.k.weight.copy_(scale * (one_back + two_back).repeat(heads, 1))
    cross.v.weight.copy_(torch.eye(width) - one_back.T @ one_back - two_back.T @ two_back)
    cross.o.weight.copy_(4 * EMBEDDING * torch.eye(width))
