"""Writes what transformers computes with the real weights, for the tests to compare with.

python test/vision/reference/embedded.py owlvit|siglip2|smolvlm|sam REPOSITORY_OR_FOLDER
"""

import json
import sys
from pathlib import Path

import tokenizers
import torch
import transformers
from PIL import Image

ROOT = Path(__file__).parents[3]
PHOTO = Image.open(ROOT / "resources/demo/coffee.jpg").convert("RGB")
TEXTS = ["a photo of a cup", "The MAN's  2nd t-shirt (left)", "café naïve 猫 🙂", "no. 1024,5\n\nnext"]


def rounded(tensor, digits=4):
    return tensor.double().round(decimals=digits).tolist()


def owlvit(source):
    processor = transformers.OwlViTProcessor.from_pretrained(source, backend="pil")
    model = transformers.OwlViTForObjectDetection.from_pretrained(source)
    phrases = ["a photo of a cup", "a photo of a spoon", "the red saucer under the cup", "very " * 20 + "long"]
    output = model(**processor(text=[phrases], images=PHOTO, truncation=True, return_tensors="pt"))
    found = processor.post_process_grounded_object_detection(output, threshold=0, target_sizes=[PHOTO.size[::-1]])[0]
    best = output.logits[0].max(dim=1).values.topk(12).indices
    return {
        "tokens": {text: processor.tokenizer(text).input_ids for text in TEXTS},
        "phrases": phrases,
        "boxes": rounded(found["boxes"][best], 2),
        "logits": rounded(output.logits[0, best].T),
    }


def siglip2(source):
    """The head's own attention, with its query zeroed, follows whatever weights its mask gives it."""
    processor = transformers.SiglipImageProcessorPil.from_pretrained(source)
    model = transformers.SiglipModel.from_pretrained(source)
    tokenizer = tokenizers.Tokenizer.from_file(transformers.utils.cached_file(source, "tokenizer.json"))
    tokenizer.enable_truncation(64)
    phrases = ["a cup of espresso", *(" ".join(text.split()) for text in TEXTS), "𓀀", "very " * 80 + "long"]
    boxes, windows = [[170, 15, 412, 305], [322.5, 62, 428, 328]], [[0, 0, 600, 400], [300, 10, 450, 380]]
    texts = model.text_model(torch.tensor([tokenizer.encode(phrase).ids for phrase in phrases])).pooler_output
    head = model.vision_model.head
    head.attention.in_proj_weight[:768] = head.attention.in_proj_bias[:768] = 0

    def logits(patches, log_weights):
        """By phrase, and then by row of weights."""
        x = head.attention(head.probe.expand(1, len(log_weights), -1), patches, patches, attn_mask=log_weights)[0][0]
        x = x + head.mlp(head.layernorm(x))
        return torch.cosine_similarity(texts[:, None], x[None], dim=-1) * model.logit_scale.exp() + model.logit_bias

    def profile(low, high, start, end):
        low, high, at = 14 * (low - start) / (end - start), 14 * (high - start) / (end - start), torch.arange(14.0)
        covered = ((at + 1).clamp(max=high) - at.clamp(min=low)).clamp(min=0)
        return covered.log() - ((at + 0.5 - (low + high) / 2) / ((high - low) / 2 + 0.2)) ** 2 / 2

    even, focused = [], []
    for box, window in zip(boxes, windows):
        patches = model.vision_model(**processor(PHOTO.crop(window), return_tensors="pt")).last_hidden_state
        weights = (profile(*box[1::2], *window[1::2])[:, None] + profile(*box[::2], *window[::2])).reshape(1, -1)
        even.append(logits(patches, weights)[:, 0])
        focused.append(logits(patches, weights + 0.4 * logits(patches, torch.eye(196).log())).diagonal())

    def by_phrase(columns):
        return rounded(torch.stack(columns, dim=1))

    return {
        "phrases": phrases,
        "boxes": boxes,
        "windows": windows,
        "even": by_phrase(even),
        "focused": by_phrase(focused),
    }


def smolvlm(source):
    processor = transformers.AutoProcessor.from_pretrained(source, backend="pil")
    model = transformers.AutoModelForImageTextToText.from_pretrained(source, dtype=torch.float32)
    # The publisher's own file: transformers 5 rebuilds the tokenizer without its rule for digits.
    tokenizer = tokenizers.Tokenizer.from_file(transformers.utils.cached_file(source, "tokenizer.json"))

    def encode(text):
        return tokenizer.encode(text).ids

    def inputs(prompt, image, reply=""):
        content = [{"type": "image"}] * (image is not None) + [{"type": "text", "text": prompt}]
        text = processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        tile = {} if image is None else {"images": [image], "do_resize": False, "do_image_splitting": False}
        return processor(text=text + reply, return_tensors="pt", **tile)

    def greedy(prompt, image):
        given = inputs(prompt, image)
        count = given.input_ids.shape[1]
        reply = model.generate(**given, max_new_tokens=16, do_sample=False)[0, count:]
        return {
            "prompt": prompt,
            "promptTokens": count,
            "text": processor.decode(reply, skip_special_tokens=True).strip(),
        }

    box, phrase = [170, 15, 412, 305], "white cup of espresso"
    question = f'Does this image show "{phrase}"? Answer yes or no.'
    crop = PHOTO.crop(box)
    answer = model(**inputs(question, crop)).logits[0, -1].log_softmax(-1)

    def pooled(*words):
        return answer[[encode(word)[0] for word in words]].logsumexp(0)

    return {
        "tokens": {text: encode(text) for text in TEXTS},
        "caption": greedy("Describe this image.", PHOTO),
        "textOnly": greedy("Here is a list: " + "apple, pear, plum, " * 100 + "cherry. What are these?", None),
        "check": {
            "box": box,
            "question": question,
            "yesLogOdds": rounded(pooled(" Yes", " yes") - pooled(" No", " no")),
        },
    }


def sam(source):
    from pycocotools import mask as coco

    processor = transformers.SamProcessor.from_pretrained(source, backend="pil")
    model = transformers.SamModel.from_pretrained(source)
    boxes = [[170, 15, 412, 305], [322, 65, 426, 328]]
    given = processor(images=PHOTO, input_boxes=[boxes], return_tensors="pt")
    output = model(pixel_values=given.pixel_values, input_boxes=given.input_boxes.float(), multimask_output=False)
    masks = processor.post_process_masks(output.pred_masks, given.original_sizes, given.reshaped_input_sizes)[0]

    def rle_of(mask):
        rle = coco.encode(mask[0].numpy().astype("uint8", order="F"))
        return {**rle, "counts": rle["counts"].decode()}

    # Two clicks on the first mask, which is given back as logits of 4 and -4 on a quarter of the fitted size.
    clicks = [{"x": 290, "y": 140, "isInside": False}, {"x": 200, "y": 250, "isInside": True}]
    points = [[[click["x"], click["y"]] for click in clicks]]
    clicked = processor(images=PHOTO, input_boxes=[boxes[:1]], input_points=[points], return_tensors="pt")
    height, width = (-(-side // 4) for side in given.reshaped_input_sizes[0].tolist())
    prior = torch.full((1, 1, 256, 256), -4.0)
    cells = torch.nn.functional.interpolate(masks[:1].float(), (height, width), mode="nearest-exact")
    prior[..., :height, :width] += 8 * cells
    output = model(
        pixel_values=given.pixel_values,
        input_boxes=clicked.input_boxes.float(),
        input_points=clicked.input_points.float(),
        input_labels=torch.tensor([[[int(click["isInside"]) for click in clicks]]]),
        input_masks=prior,
        multimask_output=False,
    )
    refined = processor.post_process_masks(output.pred_masks, given.original_sizes, given.reshaped_input_sizes)[0]
    first, second = ({"box": box, "mask": rle_of(mask)} for box, mask in zip(boxes, masks))
    return [{**first, "clicks": clicks, "refined": rle_of(refined[0])}, second]


if __name__ == "__main__":
    name, source = sys.argv[1:]
    with torch.no_grad():
        values = {"owlvit": owlvit, "siglip2": siglip2, "smolvlm": smolvlm, "sam": sam}[name](source)
    (ROOT / f"test/fixtures/vision/{name}.json").write_text(json.dumps(values) + "\n")
