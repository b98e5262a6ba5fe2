"""Small models of sound, with random weights."""

import transformers

from ..cases import VOCABULARY
from .weights import LAYERS, tiny

LISTENER = LAYERS | {
    "conv_dim": [16, 16, 16],
    "conv_kernel": [10, 8, 4],
    "conv_stride": [5, 4, 4],
    "num_conv_pos_embeddings": 16,
    "num_conv_pos_embedding_groups": 2,
}


def wavlm():
    return tiny(transformers.WavLMModel, **LISTENER, num_buckets=16, max_bucket_distance=50)


def conformer():
    return tiny(transformers.Wav2Vec2ConformerModel, **LISTENER, conv_depthwise_kernel_size=7)


def vits():
    return tiny(
        transformers.VitsModel,
        vocab_size=VOCABULARY,
        hidden_size=16,
        num_hidden_layers=1,
        ffn_dim=32,
        flow_size=16,
        upsample_initial_channel=16,
        upsample_rates=[4, 2],
        upsample_kernel_sizes=[8, 4],
        resblock_kernel_sizes=[3],
        resblock_dilation_sizes=[[1, 3]],
        duration_predictor_num_flows=2,
        prior_encoder_num_flows=1,
        prior_encoder_num_wavenet_layers=2,
        noise_scale=0.0,
        noise_scale_duration=0.0,
    )


def encodec():
    def call(model, input_values):
        codes = model.quantizer.encode(model.encoder(input_values))
        return {"codes": codes, "audio": model.decoder(model.quantizer.decode(codes))}

    sizes = {"hidden_size": 16, "num_filters": 4, "upsampling_ratios": [4, 2], "codebook_size": 16}
    model = tiny(transformers.EncodecModel, **sizes, sampling_rate=8000, target_bandwidths=[12.0])
    for layer in model.quantizer.layers:
        layer.codebook.embed.normal_(std=0.05)
    return model, call


def x_vector():
    sizes = {"tdnn_dim": [16, 16, 24], "tdnn_kernel": [5, 3, 1], "tdnn_dilation": [1, 2, 1]}
    return tiny(transformers.UniSpeechSatForXVector, **LISTENER, **sizes, xvector_output_dim=16)


def sew_d():
    return tiny(transformers.SEWDModel, **LISTENER, position_buckets=8)
