"""Networks as people write them, for the tests of programs."""

import math

import torch
from torch import nn
from torch.nn import functional


class Of(nn.Module):
    """A forward function, and the layers that it uses."""

    def __init__(self, forward, **parts):
        super().__init__()
        self.compute = forward
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, boards):
        return self.compute(self, boards)


def perceptron(*between, width=40):
    """Each of `between` makes a layer to go after each product, from its width."""
    layers = [nn.Flatten()]
    for inputs in (84, width):
        layers += [nn.Linear(inputs, width), *(make(width) for make in between)]
    return nn.Sequential(*layers, nn.Linear(width, 7))


def tower(*layers):
    with torch.no_grad():
        width = nn.Sequential(*layers).eval()(torch.zeros(1, 2, 6, 7)).numel()
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(width, 7))


def conv(inputs, outputs, size=3, **more):
    return nn.Conv2d(inputs, outputs, size, **{"padding": size // 2} | more)


def cells(boards):
    return boards.flatten(2).mT


def alphazero():
    def forward(m, x):
        x = m.stem(x)
        y = m.block(x)
        y = y * m.squeeze(y.mean((2, 3)))[:, :, None, None]
        y += x
        x = functional.relu(y, inplace=True)
        return m.policy(x), m.value(x).squeeze(1)

    normed = [[conv(n, 16, bias=False), nn.BatchNorm2d(16), nn.ReLU(True)] for n in (2, 16, 16)]
    return Of(
        forward,
        stem=nn.Sequential(*normed[0]),
        block=nn.Sequential(*normed[1], *normed[2][:2]),
        squeeze=nn.Sequential(nn.Linear(16, 4), nn.ReLU(), nn.Linear(4, 16), nn.Sigmoid()),
        policy=nn.Sequential(conv(16, 2, 1), nn.BatchNorm2d(2), nn.Flatten(), nn.Linear(84, 7)),
        value=nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(16, 1), nn.Tanh()),
    )


def transformer(dropout=0.0, **more):
    def forward(m, x):
        tokens = m.embed(cells(x)) + m.places
        if more.get("batch_first"):
            return m.head(m.encoder(tokens).mean(1))
        return m.head(m.encoder(tokens.transpose(0, 1)).mean(0))

    layer = nn.TransformerEncoderLayer(16, 2, 24, dropout, **more)
    return Of(
        forward,
        embed=nn.Linear(2, 16),
        places=nn.Parameter(torch.randn(42, 16)),
        encoder=nn.TransformerEncoder(layer, 2, enable_nested_tensor=False),
        head=nn.Linear(16, 7),
    )


def with_class_token():
    def forward(m, x):
        tokens = m.embed((x[:, 0] + 2 * x[:, 1]).flatten(1).long()) + m.places(torch.arange(42))
        tokens = m.norm(torch.cat([m.token.expand(len(x), -1, -1), tokens], 1))
        return m.head(m.attention(tokens, tokens, tokens)[0][:, 0])

    return Of(
        forward,
        embed=nn.Embedding(3, 12),
        places=nn.Embedding(42, 12),
        token=nn.Parameter(torch.randn(1, 1, 12)),
        norm=nn.LayerNorm(12),
        attention=nn.MultiheadAttention(12, 3, batch_first=True),
        head=nn.Linear(12, 7),
    )


def attention_by_hand():
    def forward(m, x):
        columns = x.permute(0, 3, 1, 2).flatten(2)
        query, key, value = m.project(columns).unflatten(2, (3, 2, 5)).permute(2, 0, 3, 1, 4)
        scores = torch.einsum("bhid,bhjd->bhij", query, key) / math.sqrt(5) * m.heat.exp()
        scores = scores.masked_fill(torch.ones(7, 7).triu(1).bool(), -math.inf)
        return m.head((scores.softmax(-1) @ value).transpose(1, 2).flatten(2)).squeeze(-1)

    heat = nn.Parameter(torch.zeros(()))
    return Of(forward, project=nn.Linear(12, 30), heat=heat, head=nn.Linear(10, 1))


def recurrent(kind, **more):
    layer = kind(14, 8, batch_first=True, **more)
    head = nn.Linear(16 if layer.bidirectional else 8, 7)
    return Of(
        lambda m, x: m.head(m.rows(x.transpose(1, 2).flatten(2))[0][:, -1]), rows=layer, head=head
    )


def with_the_turn_and_a_mask():
    def forward(m, x):
        turn = x.sum((1, 2, 3))[:, None] % 2
        scores = m.out(m.first(torch.cat([x.flatten(1), turn], 1)).tanh())
        return scores.masked_fill(x[:, :, 0].sum(1) > 0, -1e9)

    return Of(forward, first=nn.Linear(85, 33), out=nn.Linear(33, 7))


def as_students_write():
    def forward(m, x):
        kinds = functional.one_hot((x[:, 0] + 2 * x[:, 1]).long(), num_classes=3)
        seen = m.look(kinds.permute(0, 3, 1, 2).float())
        scores = m.out(torch.cat([m.pool(seen).flatten(1), seen.flatten(2).min(2)[0]], 1))
        scores[x[:, :, 0].sum(1) > 0] = -1e9
        return scores

    return Of(forward, look=conv(3, 5), pool=nn.AdaptiveMaxPool2d((2, 1)), out=nn.Linear(15, 7))


def counting_discs():
    """Its features are there only if whole numbers stay whole."""

    def forward(m, x):
        return m.out((x.flatten(1) @ m.sets >= 2).float())

    sets = (torch.rand(84, 64) < 0.1).float()
    return Of(forward, sets=sets, out=nn.Linear(64, 7))


def shared_by_two_kinds_of_step():
    network = perceptron(lambda _: nn.Tanh(), width=64)
    return Of(lambda m, x: m.net(1 - x) + m.net(x), net=network)


def partly_frozen():
    network = perceptron(nn.LayerNorm, lambda _: nn.GELU())
    network[1].requires_grad_(False)
    return Of(lambda m, x: m.used(x), used=network, unused=nn.Linear(3, 3))


ACTIVATIONS = [
    *(nn.GELU, nn.SiLU, nn.Tanh, nn.Sigmoid, nn.LeakyReLU, nn.ELU, nn.SELU, nn.CELU, nn.Mish),
    *(nn.Softplus, nn.Hardswish, nn.Hardsigmoid, nn.Hardtanh, nn.ReLU6, nn.PReLU, nn.Softsign),
    *(nn.LogSigmoid, nn.Tanhshrink, nn.Softshrink),
]

NETWORKS = {
    **{kind.__name__: lambda kind=kind: perceptron(lambda _: kind()) for kind in ACTIVATIONS},
    "GELU by tanh": lambda: perceptron(lambda _: nn.GELU("tanh")),
    "PReLU for each": lambda: perceptron(nn.PReLU),
    "GLU": lambda: tower(nn.Flatten(), nn.Linear(84, 50), nn.GLU()),
    "layer norm": lambda: perceptron(nn.LayerNorm, lambda _: nn.ReLU(), width=37),
    "bare layer norm": lambda: perceptron(lambda n: nn.LayerNorm(n, elementwise_affine=False)),
    "RMS norm": lambda: perceptron(nn.RMSNorm, lambda _: nn.SiLU(inplace=True)),
    "batch norm": lambda: perceptron(nn.BatchNorm1d, lambda _: nn.ReLU()),
    "group norm": lambda: perceptron(lambda n: nn.GroupNorm(4, n), lambda _: nn.ReLU()),
    "unit length": lambda: perceptron(lambda _: Of(lambda _, x: functional.normalize(x))),
    "norm by hand": lambda: perceptron(
        lambda _: Of(lambda _, x: (x - x.mean(1, keepdim=True)) / (x.std(1, keepdim=True) + 1e-5))
    ),
    "log softmax": lambda: nn.Sequential(perceptron(lambda _: nn.Tanh()), nn.LogSoftmax(1)),
    "value": lambda: nn.Sequential(perceptron(lambda _: nn.ELU()), nn.Linear(7, 1), nn.Tanh()),
    "value by sigmoid": lambda: Of(lambda m, x: 2 * m.net(x)[:, 0].sigmoid() - 1, net=perceptron()),
    "mirrored": lambda: Of(
        lambda m, x: m.net(x) + m.net(x.flip(3)).flip(1), net=perceptron(nn.PReLU)
    ),
    "turn and mask": with_the_turn_and_a_mask,
    "as students write": as_students_write,
    "counting discs": counting_discs,
    "shared by two kinds of step": shared_by_two_kinds_of_step,
    "mostly off": lambda: perceptron(
        lambda _: Of(lambda _, x: functional.normalize((x - 1).relu()) + x)
    ),
    "partly frozen": partly_frozen,
    "alphazero": alphazero,
    "odd convolutions": lambda: tower(
        nn.Conv2d(2, 12, 4), nn.GELU(), conv(12, 6, stride=2, groups=2), nn.GroupNorm(2, 6)
    ),
    "depthwise": lambda: tower(
        conv(2, 8, 5), nn.InstanceNorm2d(8, affine=True), conv(8, 8, groups=8)
    ),
    "pooling": lambda: tower(
        conv(2, 9, padding_mode="circular"),
        nn.MaxPool2d(3, 1, 1),
        conv(9, 4, dilation=2, padding=2),
        nn.AvgPool2d(2),
    ),
    "one dimension": lambda: tower(nn.Flatten(1, 2), nn.Conv1d(12, 10, 4), nn.BatchNorm1d(10)),
    "best in each column": lambda: Of(lambda m, x: m.net(x).max(2).values.sum(1), net=conv(2, 3)),
    "transformer": lambda: transformer(batch_first=True),
    "transformer, time first": lambda: transformer(activation="gelu", norm_first=True),
    "class token": with_class_token,
    "attention by hand": attention_by_hand,
    "GRU": lambda: recurrent(nn.GRU),
    "LSTM": lambda: recurrent(nn.LSTM, bidirectional=True),
}

WITH_DROPOUT = {
    "perceptron": lambda: perceptron(lambda _: nn.ReLU(), lambda _: nn.Dropout(0.25)),
    "channels": lambda: tower(conv(2, 8), nn.Dropout2d(0.25)),
    "transformer": lambda: transformer(0.1, batch_first=True),
}
