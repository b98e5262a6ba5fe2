"""Small models with loops, branches and sequences, which only TorchScript keeps."""

import torch
from torch.nn.utils import rnn

from ..cases import VOCABULARY
from .weights import randomized


class PackedLstm(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embed = torch.nn.Embedding(VOCABULARY, 8)
        self.lstm = torch.nn.LSTM(8, 12, 2, batch_first=True, bidirectional=True)

    def forward(self, input_ids, attention_mask):
        packed = rnn.pack_padded_sequence(
            self.embed(input_ids), attention_mask.sum(1), batch_first=True, enforce_sorted=False
        )
        states, (last, _) = self.lstm(packed)
        return {"states": rnn.pad_packed_sequence(states, batch_first=True)[0], "last": last}


def packed_lstm():
    return randomized(PackedLstm())


def decode(tokens, table, mix, head):
    """It reads its prompt, and then writes until a token repeats."""
    state = torch.zeros(tokens.size(0), mix.size(0))
    states = []
    for i in range(tokens.size(1)):
        state = torch.tanh(state @ mix + 4 * table[tokens[:, i]])
        states.append(state)
    goes_on = True
    while goes_on and tokens.size(1) < 50:
        best = (state @ head).argmax(1, keepdim=True)
        goes_on = not bool((best == tokens[:, -1:]).any())
        tokens = torch.cat([tokens, best], 1)
        state = torch.tanh(state @ mix + 4 * table[best[:, 0]])
        if bool(state.sum() > 0):
            state = -state
    return tokens, torch.stack(states, 1)


def greedy_decoder():
    def call(weights, input_ids):
        tokens, states = torch.jit.script(decode)(input_ids, *weights)
        return {"tokens": tokens, "states": states}

    shapes = (VOCABULARY, 16), (16, 16), (16, VOCABULARY)
    return randomized(torch.nn.ParameterList(map(torch.empty, shapes))), call
