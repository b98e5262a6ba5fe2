"""Random weights under which every part of a model shows in its outputs."""

import torch


@torch.no_grad()
def randomized(model):
    """A new model's own weights would hide mistakes: its biases are 0, its scales are 1, and its
    matrices are so small that attention is uniform."""
    for weight in model.parameters():
        if weight.ndim > 1:
            weight.normal_(std=weight[0].numel() ** -0.5)
        else:
            weight.add_(0.1 * torch.randn_like(weight))
    for name, buffer in model.named_buffers():
        if name.endswith("running_mean"):
            buffer.normal_(std=0.1)
        elif name.endswith("running_var"):
            buffer.uniform_(0.5, 1)
    for norm in batch_norms(model):
        norm.weight.uniform_(0.8, 1.2)
    return model


@torch.no_grad()
def calibrated(model):
    """Fits the batch norms to random images. Otherwise a deep network all but forgets its input."""
    model.eval()
    for norm in batch_norms(model):
        norm.train().momentum = 1.0
    model(torch.randn(8, 3, 64, 64))
    return model


def batch_norms(model):
    return [each for each in model.modules() if isinstance(each, torch.nn.BatchNorm2d)]


def tiny(kind, **settings):
    """A model of Transformers, with these settings in its configuration."""
    return randomized(kind(kind.config_class(**settings)))


# The settings that most transformers share.
LAYERS = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
