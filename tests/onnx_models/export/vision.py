"""Small models of images, with random weights."""

import torch
import torchvision
import transformers
from torchvision.models import detection

from .weights import LAYERS, calibrated, randomized, tiny


def classifier(model):
    return calibrated(randomized(model)), lambda model, pixel_values: {
        "logits": model(pixel_values)
    }


def regnet():
    return tiny(
        transformers.RegNetForImageClassification,
        embedding_size=8,
        hidden_sizes=[16, 32],
        depths=[1, 2],
        groups_width=8,
        num_labels=10,
    )


def mobilenet_v3():
    return classifier(torchvision.models.mobilenet_v3_small(num_classes=10, width_mult=0.5))


def mobilenet_v3_large():
    return classifier(torchvision.models.mobilenet_v3_large())


def shufflenet_v2():
    channels = [8, 16, 32, 64, 64]
    return classifier(torchvision.models.ShuffleNetV2([2, 2, 2], channels, num_classes=10))


def efficientnet():
    # Its pooling has a window larger than the image, where ONNX Runtime and PyTorch disagree.
    def call(model, pixel_values):
        return {"last_hidden_state": model(pixel_values).last_hidden_state}

    sizes = {"width_coefficient": 0.25, "depth_coefficient": 0.5, "hidden_dim": 320}
    return calibrated(tiny(transformers.EfficientNetModel, **sizes)), call


def swin():
    return tiny(
        transformers.SwinModel, embed_dim=16, depths=[2, 2], num_heads=[2, 4], window_size=4
    )


def convnext_v2():
    return tiny(transformers.ConvNextV2Model, num_stages=2, hidden_sizes=[16, 32], depths=[1, 1])


def mobilevit():
    model = tiny(
        transformers.MobileViTModel,
        hidden_sizes=[16, 16, 24],
        neck_hidden_sizes=[8, 8, 16, 16, 24, 24, 32],
        expand_ratio=2.0,
    )
    return calibrated(model)


def segformer():
    return tiny(
        transformers.SegformerForSemanticSegmentation,
        num_encoder_blocks=2,
        depths=[1, 1],
        sr_ratios=[4, 2],
        hidden_sizes=[16, 32],
        patch_sizes=[7, 3],
        strides=[4, 2],
        num_attention_heads=[1, 2],
        mlp_ratios=[2, 2],
        decoder_hidden_size=16,
        num_labels=5,
    )


def depth_anything():
    backbone = transformers.Dinov2Config(
        hidden_size=32,
        num_hidden_layers=4,
        num_attention_heads=4,
        image_size=48,
        patch_size=16,
        out_indices=[1, 2, 3, 4],
        reshape_hidden_states=False,
    )
    return tiny(
        transformers.DepthAnythingForDepthEstimation,
        backbone_config=backbone,
        patch_size=16,
        reassemble_hidden_size=32,
        neck_hidden_sizes=[8, 8, 16, 16],
        fusion_hidden_size=16,
        head_hidden_size=8,
        depth_estimation_type="metric",
    )


def deformable_detr():
    def call(model, **inputs):
        outputs = model(**inputs)
        return {"logits": outputs.logits, "pred_boxes": outputs.pred_boxes}

    backbone = transformers.ResNetConfig(
        embedding_size=8, hidden_sizes=[16, 32], depths=[1, 1], out_indices=[1, 2]
    )
    model = tiny(
        transformers.DeformableDetrForObjectDetection,
        backbone_config=backbone,
        num_feature_levels=3,
        d_model=64,
        encoder_layers=1,
        encoder_ffn_dim=32,
        decoder_layers=2,
        decoder_ffn_dim=32,
        num_queries=10,
        with_box_refine=True,
    )
    return model, call


def sam_decoder():
    image = {"image_size": 64, "patch_size": 8}
    return tiny(
        transformers.SamModel,
        vision_config=LAYERS | image | {"num_pos_feats": 16, "output_channels": 32, "mlp_dim": 32},
        prompt_encoder_config=image | {"hidden_size": 32},
        mask_decoder_config={"hidden_size": 32, "mlp_dim": 64, "num_attention_heads": 2},
    )


def detector(kind, **settings):
    layers = [torch.nn.Conv2d(3, 8, 5, 4, 2), torch.nn.GroupNorm(2, 8), torch.nn.ELU()]
    backbone = torch.nn.Sequential(*layers, torch.nn.Conv2d(8, 16, 3, 2, 1))
    backbone.out_channels = 16
    model = kind(backbone, min_size=64, max_size=128, **settings)
    return randomized(model), lambda model, image: model([image])[0]


def anchors():
    return detection.rpn.AnchorGenerator(((16, 32),), ((0.5, 1, 2),))


def two_stages():
    return {
        "rpn_anchor_generator": anchors(),
        "rpn_pre_nms_top_n_test": 40,
        "rpn_post_nms_top_n_test": 15,
        "box_roi_pool": torchvision.ops.MultiScaleRoIAlign(["0"], 3, 2),
        "box_head": detection.faster_rcnn.TwoMLPHead(16 * 3 * 3, 32),
        "box_predictor": detection.faster_rcnn.FastRCNNPredictor(32, 3),
        "box_detections_per_img": 8,
    }


def mask_rcnn():
    return detector(
        detection.MaskRCNN,
        **two_stages(),
        mask_roi_pool=torchvision.ops.MultiScaleRoIAlign(["0"], 6, 2),
        mask_head=detection.mask_rcnn.MaskRCNNHeads(16, [8], 1),
        mask_predictor=detection.mask_rcnn.MaskRCNNPredictor(8, 8, 3),
    )


def keypoint_rcnn():
    return detector(
        detection.KeypointRCNN,
        **two_stages(),
        keypoint_roi_pool=torchvision.ops.MultiScaleRoIAlign(["0"], 4, 2),
        keypoint_head=detection.keypoint_rcnn.KeypointRCNNHeads(16, [8]),
        keypoint_predictor=detection.keypoint_rcnn.KeypointRCNNPredictor(8, 3),
    )


def retinanet():
    limits = {"topk_candidates": 30, "detections_per_img": 8, "score_thresh": 0.01}
    return detector(detection.RetinaNet, num_classes=3, anchor_generator=anchors(), **limits)


def raft():
    def call(model, before, after):
        return {"flow": model(before, after, num_flow_updates=2)[-1]}

    return torchvision.models.optical_flow.raft_small(), call


def yolos():
    sizes = {"image_size": [32, 48], "patch_size": 8, "num_detection_tokens": 5}
    return tiny(transformers.YolosForObjectDetection, **LAYERS, **sizes)


def beit():
    sizes = {"image_size": 32, "patch_size": 8, "use_relative_position_bias": True}
    return tiny(transformers.BeitModel, **LAYERS, **sizes)


def maxvit():
    sizes = {"stem_channels": 8, "block_channels": [16, 32], "block_layers": [1, 1], "head_dim": 8}
    return classifier(
        torchvision.models.MaxVit(
            (64, 64), **sizes, partition_size=4, stochastic_depth_prob=0, num_classes=10
        )
    )
