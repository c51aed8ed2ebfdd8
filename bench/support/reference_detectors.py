"""A detector's ONNX file under Python's onnxruntime, with its publisher's code before and after it.

    reference_detectors.py FAMILY MODEL_FOLDER [EXPORT]

For each line {"path", "phrase", "minScore"} on stdin it prints the milliseconds from file to boxes, and the best score.
"""

import json
import os
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import onnxruntime
import torch
import transformers
from PIL import Image

GRAPHS = Path(__file__).parents[2] / "models/graphs"
family, folder, export = [*sys.argv[1:], None][:3]


def session(path):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
    opened = onnxruntime.InferenceSession(Path(path).read_bytes(), options, providers=["CPUExecutionProvider"])
    return lambda **inputs: dict(zip([output.name for output in opened.get_outputs()], opened.run(None, inputs)))


def scores_of(processor, image, least, logits, pred_boxes):
    output = SimpleNamespace(logits=torch.from_numpy(logits), pred_boxes=torch.from_numpy(pred_boxes))
    return processor.post_process_object_detection(output, least, [image.size[::-1]])[0]["scores"]


def clip_tokenizer():
    return transformers.AutoTokenizer.from_pretrained("google/owlvit-base-patch32")


def owlvit():
    images, tokenizer = transformers.OwlViTImageProcessorPil(), clip_tokenizer()
    see, read = session(GRAPHS / "owlvit-image.onnx"), session(GRAPHS / "owlvit-text.onnx")

    def detect(path, phrase, least):
        image = Image.open(path).convert("RGB")
        image = see(pixels=images(image, return_tensors="np").pixel_values)
        ids = tokenizer([phrase], truncation=True, return_tensors="np").input_ids
        text = read(ids=ids, ends=np.array([ids.size - 1]))["embeddings"].reshape(-1)
        logits = (image["embeddings"].reshape(-1, text.size) @ text + image["shift"].ravel()) * image["scale"].ravel()
        return scores_of(images, image, least, logits.reshape(1, -1, 1), image["boxes"].reshape(1, -1, 4))

    return detect


def owlv2():
    images, tokenizer, model = transformers.Owlv2ImageProcessorPil(), clip_tokenizer(), session(export)

    def detect(path, phrase, least):
        image = Image.open(path).convert("RGB")
        text = tokenizer([phrase], padding="max_length", truncation=True, return_tensors="np")
        return scores_of(images, image, least, **model(**text, **images(image, return_tensors="np")))

    return detect


def grounding_dino():
    images = transformers.GroundingDinoImageProcessorPil(size={"height": 800, "width": 800})
    tokenizer, model = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased"), session(export)

    def detect(path, phrase, least):
        image = Image.open(path).convert("RGB")
        text = tokenizer([f"{phrase}."], return_tensors="np")
        found = model(**text, **images(image, return_tensors="np"))
        return scores_of(images, image, least, found["logits"][..., 1 : text.input_ids.size - 2], found["pred_boxes"])

    return detect


def yolo_world():
    os.environ["YOLO_OFFLINE"] = "true"
    import cv2
    from ultralytics.data.augment import LetterBox
    from ultralytics.utils import ops

    tokenizer, model, clip = clip_tokenizer(), session(export), session(Path(folder) / "text_model.onnx")

    def embed(phrase):
        return clip(input_ids=tokenizer([phrase], return_tensors="np").input_ids)["text_embeds"]

    blank = embed(" ")

    def detect(path, phrase, least):
        image = cv2.imread(path)
        pixels = (
            np.ascontiguousarray(LetterBox()(image=image)[..., ::-1].transpose(2, 0, 1))[None].astype("float32") / 255
        )
        text = np.concatenate([embed(phrase), blank])
        rows = model(images=pixels, txt_feats=(text / np.linalg.norm(text, axis=1, keepdims=True))[None])["output0"][
            0
        ].T
        rows = torch.from_numpy(rows[rows[:, 4] > least])
        boxes = ops.scale_boxes((640, 640), ops.xywh2xyxy(rows[:, :4]), image.shape[:2])
        return rows[(boxes[:, 2:] > boxes[:, :2]).all(1), 4]

    return detect


detect = globals()[family.replace("-", "_")]()
for line in sys.stdin:
    asked = json.loads(line)
    started = time.perf_counter()
    scores = detect(asked["path"], asked["phrase"], asked["minScore"])
    print(
        json.dumps({"ms": (time.perf_counter() - started) * 1000, "best": max(scores.tolist(), default=0)}), flush=True
    )
