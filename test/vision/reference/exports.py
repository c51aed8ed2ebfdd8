"""Exports a detector's architecture with random weights, and writes what its reference code finds with them.

    python test/vision/reference/exports.py NAME [--out FOLDER] [--full-size]

The small exports are the tests' fixtures, but for `ultralytics`: that code is under the AGPL, so its export is written
outside the repository, and `yolo-layouts` stands in for it. Full-size exports are for the benchmark.
"""

import argparse
import gzip
import io
import json
import os
from pathlib import Path
from unittest import mock

import numpy as np
import onnx
import torch
import transformers
from PIL import Image

ROOT = Path(__file__).parents[3]
PHOTO = Image.open(ROOT / "resources/demo/coffee.jpg").convert("RGB")
PHRASES = ["cup", "Silver teaspoon on the saucer"]
CLIP_TOKENS, BERT_TOKENS = "google/owlvit-base-patch32", "google-bert/bert-base-uncased"
SMALL = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}


def randomised(model):
    """Weights large enough for outputs to depend on inputs. Few values and repeated rows let the file compress."""
    for name, weight in model.named_parameters():
        if weight.dim() > 1 and weight.requires_grad:
            scale = 1 if "embed" in name and len(weight) > 500 else weight[0].numel() ** -0.5
            weight.normal_().round_().mul_(scale)
            if len(weight) > 3000 and not options.full_size:
                weight.copy_(weight[torch.arange(len(weight)) % 251])
        elif name.endswith("bias"):
            weight.normal_(0, 0.05)
        elif name.endswith("_param"):  # Grounding DINO's gates between image and text start nearly shut.
            weight.fill_(0.5)
    return model.eval()


def in_single_precision(model):
    """Tracing turns some of Grounding DINO's Python numbers into doubles, which the runtime's GridSample refuses."""
    for attribute in (attribute for node in model.graph.node for attribute in node.attribute):
        if attribute.name == "to" and attribute.i == onnx.TensorProto.DOUBLE:
            attribute.i = onnx.TensorProto.FLOAT
        elif attribute.t.data_type == onnx.TensorProto.DOUBLE:
            attribute.t.CopyFrom(
                onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(attribute.t).astype("float32"))
            )
    return model


def export(name, model, forward, inputs, outputs, free):
    wrapper = type(
        "Wrapper", (torch.nn.Module,), {"forward": lambda _, *values: forward(**dict(zip(inputs, values)))}
    )()
    wrapper.model, file = model, io.BytesIO()
    names = {"input_names": list(inputs), "output_names": outputs, "dynamic_axes": free}
    torch.onnx.export(wrapper.eval(), tuple(inputs.values()), file, opset_version=17, dynamo=False, **names)
    content = in_single_precision(onnx.load_from_string(file.getvalue())).SerializeToString()
    if options.full_size:
        (options.out / f"{name}.onnx").write_bytes(content)
    else:
        (options.out / f"{name}.onnx.gz").write_bytes(gzip.compress(content, mtime=0))


def record(name, found):
    """For each phrase, the best boxes whose centres are in the image."""
    values = {}
    for phrase, (boxes, scores) in zip(PHRASES, found):
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        inside = ((centres > 0) & (centres < torch.tensor(PHOTO.size))).all(1)
        best = (scores * inside).topk(8).indices
        values[phrase] = torch.cat([boxes[best], scores[best, None].logit()], 1).double().round(decimals=4).tolist()
    (options.out / f"{name}.json").write_text(json.dumps(values) + "\n")


def pick(model):
    return lambda **inputs: (lambda output: (output.logits, output.pred_boxes))(model(**inputs))


def owl(name, kind, patch, side):
    def get(part):
        return getattr(transformers, kind + part)

    small = {} if options.full_size else SMALL
    vision = {**small, "patch_size": patch if options.full_size else 64, "image_size": side}
    config = get("Config")(text_config=small, vision_config=vision, projection_dim=small.get("hidden_size", 512))
    model = randomised(get("ForObjectDetection")._from_config(config, attn_implementation="eager"))
    images = get("ImageProcessorPil")()
    text = transformers.AutoTokenizer.from_pretrained(CLIP_TOKENS)(PHRASES, padding="max_length", return_tensors="pt")
    inputs = {**text, **images(PHOTO, return_tensors="pt")}
    free = {"input_ids": [0], "attention_mask": [0], "logits": [2]}
    export(name, model, pick(model), inputs, ["logits", "pred_boxes"], free)
    if not options.full_size:
        output = model(**inputs)
        boxes = images.post_process_object_detection(output, -1, [PHOTO.size[::-1]])[0]["boxes"]
        record(name, [(boxes, logits.sigmoid()) for logits in output.logits[0].T])


def grounding_dino():
    from transformers.models.grounding_dino import modeling_grounding_dino as modeling

    swin = {"model_type": "swin", "embed_dim": 4, "depths": [1] * 4, "num_heads": [1] * 4, "out_indices": [2, 3, 4]}
    small = {"backbone_config": swin, "text_config": SMALL, "d_model": 32, "num_queries": 20}
    for part in ("encoder", "decoder"):
        small |= {f"{part}_layers": 2, f"{part}_ffn_dim": 32, f"{part}_attention_heads": 2}
    config = transformers.GroundingDinoConfig(disable_custom_kernels=True, **({} if options.full_size else small))
    model = randomised(transformers.GroundingDinoForObjectDetection._from_config(config, attn_implementation="eager"))
    # Unit-scale features would put every score at 0 or 1.
    model.model.decoder.layer_norm.weight.fill_(0.1)
    images = transformers.GroundingDinoImageProcessorPil(size={"height": 800, "width": 800})
    processor = transformers.GroundingDinoProcessor(images, transformers.AutoTokenizer.from_pretrained(BERT_TOKENS))
    found = []
    for phrase in PHRASES:
        inputs = dict(processor(images=PHOTO, text=f"{phrase}.", return_tensors="pt"))
        if not options.full_size:
            output = model(**inputs)
            boxes = images.post_process_object_detection(output, -1, [PHOTO.size[::-1]])[0]["boxes"]
            found.append((boxes, output.logits[0, :, 1 : inputs["input_ids"].shape[1] - 2].amax(1).sigmoid()))

    def one_phrase(input_ids, special_tokens):
        """The model's own text masks, for one phrase, in operators that ONNX has."""
        at = torch.ones_like(input_ids).cumsum(1) - 1
        inner = (input_ids != 101) & (input_ids != 102)
        return (inner[:, :, None] & inner[:, None]) | (at[:, :, None] == at[:, None]), (at - 1) * inner

    free = {name: [1] for name in ("input_ids", "token_type_ids", "attention_mask")}
    with mock.patch.object(modeling, "generate_masks_with_special_tokens_and_transfer_map", one_phrase):
        export("grounding-dino", model, pick(model), inputs, ["logits", "pred_boxes"], free)
    if found:
        record("grounding-dino", found)


def clip_text():
    """Exports the text encoder, and returns its embeddings of the phrases and the blank class."""
    config = transformers.CLIPTextConfig(**({} if options.full_size else SMALL))
    model = randomised(transformers.CLIPTextModelWithProjection._from_config(config, attn_implementation="eager"))
    tokenizer = transformers.AutoTokenizer.from_pretrained(CLIP_TOKENS)
    ids = [tokenizer(phrase, return_tensors="pt").input_ids for phrase in [*PHRASES, " "]]

    def embed(input_ids):
        return model(input_ids).text_embeds

    export("clip-text", model, embed, {"input_ids": ids[1]}, ["text_embeds"], {"input_ids": [0, 1]})
    return torch.nn.functional.normalize(torch.cat([embed(each) for each in ids]), dim=1)[None]


def yolo_inputs():
    os.environ["YOLO_OFFLINE"] = "true"
    from ultralytics.data.augment import LetterBox

    return torch.from_numpy(LetterBox()(image=np.asarray(PHOTO))).permute(2, 0, 1)[None] / 255, clip_text()


def record_yolo(name, output):
    from ultralytics.utils import ops

    boxes = ops.scale_boxes((640, 640), ops.xywh2xyxy(output[0, :4].T), PHOTO.size[::-1])
    inside = (boxes[:, 2:] > boxes[:, :2]).all(1)
    record(name, [(boxes, scores * inside) for scores in output[0, 4:]])


def ultralytics():
    images, text = yolo_inputs()
    from ultralytics.nn.tasks import WorldModel

    model = randomised(WorldModel("yolov8s-worldv2.yaml", verbose=False))
    head = model.model[-1]
    head.export, head.format = True, "onnx"

    def forward(images, txt_feats):
        head.nc = txt_feats.shape[1]
        return model.predict(images, txt_feats=txt_feats)

    # One pass sets the batch norms' statistics, without which the image fades out of a random network.
    # At full gain it is chaotic instead, and magnifies OpenCV's rounding of single pixels.
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.train().momentum = 1.0
            module.weight.fill_(0.25)
    forward(images, text)
    model.eval().fuse(verbose=False)
    record_yolo("ultralytics", forward(images, text))
    export(
        "ultralytics",
        model,
        forward,
        {"images": images, "txt_feats": text},
        ["output0"],
        {"txt_feats": [1], "output0": [1]},
    )


def yolo_layouts():
    """A toy with the tensors, neck and head of both YOLO-World exports. Each score depends on the whole list."""
    images, text = yolo_inputs()
    layers = [
        torch.nn.Conv2d(*sizes)
        for sizes in [(3, 8, 8, 8), (8, 10, 4, 4), (10, 4, 1), (4, 1, 1), (10, 6, 2, 2), (16, 10, 1)]
    ]
    model = randomised(torch.nn.Sequential(*layers))
    centres = torch.cartesian_prod(*[torch.arange(16.0, 640, 32)] * 2).flip(1).T[None]

    def forward(images, txt_feats, multiply=lambda grid, phrases: phrases @ grid.flatten(2)):
        level = model[:2](images)
        features = model[5](torch.cat([torch.nn.functional.interpolate(model[4](level), scale_factor=2.0), level], 1))
        scores = multiply(model[2](features), 20 * (txt_feats + txt_feats.mean(1, keepdim=True))[..., :4]).flatten(2)
        sizes = 100 + 50 * model[3](features[:, 2:].reshape(1, 4, 2, -1).softmax(1))[:, 0]
        return torch.cat([centres + 10 * features[:, :2].flatten(2), sizes, scores.sigmoid()], 1)

    def anchor_first(images, text_features):
        rows = forward(images, text_features, lambda *both: torch.einsum("bchw,bkc->bkhw", *both)).transpose(1, 2)
        return rows[..., 4:], torch.cat([rows[..., :2] - rows[..., 2:4] / 2, rows[..., :2] + rows[..., 2:4] / 2], 2)

    record_yolo("yolo-layouts", forward(images, text))
    export(
        "yolo-s-layout",
        model,
        forward,
        {"images": images, "txt_feats": text},
        ["output0"],
        {"txt_feats": [1], "output0": [1]},
    )
    inputs, free = {"images": images, "text_features": text}, {"text_features": [1], "scores": [2]}
    export("yolo-xl-layout", model, anchor_first, inputs, ["scores", "boxes"], free)


EXPORTS = {
    "owlvit-export": lambda: owl("owlvit-export", "OwlViT", 32, 768),
    "owlv2": lambda: owl("owlv2", "Owlv2", 16, 960),
    "grounding-dino": grounding_dino,
    "yolo-layouts": yolo_layouts,
    "ultralytics": ultralytics,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="+", choices=EXPORTS)
    parser.add_argument("--out", type=Path, default=ROOT / "test/fixtures/vision")
    parser.add_argument("--full-size", action="store_true")
    options = parser.parse_args()
    if "ultralytics" in options.names and options.out.resolve().is_relative_to(ROOT.resolve()):
        parser.error("give --out a folder outside the repository")
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        torch.manual_seed(0)
        with torch.no_grad():
            EXPORTS[name]()
