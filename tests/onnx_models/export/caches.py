"""Calls a decoder with its attention cache as plain tensors: `past.*` in, and `present.*` out."""

import transformers


def take_cache(inputs):
    """Moves the `past.*` of `inputs` into a cache."""
    cache, layer = transformers.DynamicCache(), 0
    while f"past.{layer}.key" in inputs:
        cache.update(inputs.pop(f"past.{layer}.key"), inputs.pop(f"past.{layer}.value"), layer)
        layer += 1
    return cache


def with_presents(logits, cache):
    outputs = {"logits": logits}
    for index, layer in enumerate(cache.layers):
        outputs |= {f"present.{index}.key": layer.keys, f"present.{index}.value": layer.values}
    return outputs


def call_with_cache(model, **inputs):
    cache = take_cache(inputs)
    return with_presents(model(**inputs, past_key_values=cache, use_cache=True).logits, cache)
