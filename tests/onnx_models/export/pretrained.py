"""Models with their published weights. `layers` keeps only the first so many."""

import transformers

from ..files import downloaded
from .caches import call_with_cache, take_cache, with_presents


def load(kind, name, **changes):
    return kind.from_pretrained(downloaded(name), dtype="float32", **changes)


def resnet50():
    return load(transformers.ResNetForImageClassification, "microsoft/resnet-50")


def vit():
    model = load(transformers.ViTForImageClassification, "google/vit-base-patch16-224")
    return model, lambda model, **inputs: model(**inputs, interpolate_pos_encoding=True)


def detr(layers=None):
    model = load(transformers.DetrForObjectDetection, "facebook/detr-resnet-50")
    if layers:
        for stack in (model.model.encoder, model.model.decoder):
            del stack.layers[layers:]
        for name, stage in model.model.backbone.model.named_children():
            if name.startswith("layer"):
                del stage[1:]
    return model


def bert():
    return load(transformers.BertModel, "google-bert/bert-base-uncased")


def wav2vec2():
    return load(transformers.Wav2Vec2ForCTC, "facebook/wav2vec2-base-960h")


def whisper_encoder():
    return load(transformers.WhisperModel, "openai/whisper-tiny").encoder


def whisper_decoder():
    def call(model, **inputs):
        own = take_cache(inputs)
        both = transformers.EncoderDecoderCache(own, transformers.DynamicCache())
        hidden = model.model.decoder(**inputs, past_key_values=both, use_cache=True)
        return with_presents(model.proj_out(hidden.last_hidden_state), own)

    return load(transformers.WhisperForConditionalGeneration, "openai/whisper-tiny"), call


def smollm2(layers=30):
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    return load(transformers.LlamaForCausalLM, name, num_hidden_layers=layers), call_with_cache
