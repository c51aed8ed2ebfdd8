"""Writes the odd images that the decoder must agree on, and what the reference libraries' resizes give."""

import json
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import tifffile
from PIL import Image, ImageOps
from skimage.transform import resize

OUT = Path(__file__).parents[2] / "fixtures/vision"
(OUT / "images").mkdir(exist_ok=True)


def save(image, name, **options):
    image.save(OUT / "images" / name, **{"quality": 95, "subsampling": 0, **options})


# 48 x 32 when upright: red and green above blue and white.
corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 255]]], dtype=np.uint8)
upright = Image.fromarray(corners.repeat(16, 0).repeat(24, 1))
for orientation in range(1, 9):
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    stored = upright.copy()
    stored.info["exif"] = exif.tobytes()
    exif[0x0112] = orientation
    save(ImageOps.exif_transpose(stored), f"orientation-{orientation}.jpg", exif=exif)
save(upright, "png-inside.jpg", format="PNG")
save(upright.convert("P"), "palette.png")
save(upright.convert("CMYK"), "cmyk.jpg")
cv2.imwrite(str(OUT / "images/deep.png"), np.asarray(upright)[..., ::-1].astype(np.uint16) * 257)
clear = np.array(upright.convert("RGBA"))
clear[16:, 24:] = 0
save(Image.fromarray(clear), "alpha.png")
save(upright.convert("L"), "grey.jpg")
save(Image.merge("LA", [upright.convert("L"), Image.fromarray(clear[..., 3])]), "grey-alpha.png")
save(Image.fromarray(np.asarray(upright.convert("L")).astype(np.uint16) * 257), "grey-deep.png")

for mode in ("RGB", "P", "L", "1"):
    upright.convert(mode, dither=Image.Dither.NONE).save(OUT / f"images/{mode.lower()}.bmp")
cv2.imwrite(str(OUT / "images/alpha.bmp"), clear[..., [2, 1, 0, 3]])
grey = np.asarray(upright.convert("L"), dtype=np.float32)
floats = {"float": np.asarray(upright) / 255, "float-255": upright, "grey-float": grey / 255, "grey-wide": grey * 40}
for name, levels in floats.items():
    tifffile.imwrite(OUT / f"images/{name}.tif", np.asarray(levels, dtype=np.float32), compression="zlib")
tifffile.imwrite(OUT / "images/double.tif", grey.astype(np.float64), compression="zlib")
pillow_heif.from_pillow(upright).save(OUT / "images/phone.heic")

noise = np.random.default_rng(0).integers(0, 256, (7, 23, 3), dtype=np.uint8)
size = (6, 11)  # Narrower and taller, so each kernel shrinks and enlarges.
resized = {
    name: Image.fromarray(noise).resize(size, Image.Resampling[name]) for name in ("BILINEAR", "BICUBIC", "LANCZOS")
}
resized["OPENCV_LINEAR"] = cv2.resize(noise, size)
resized["SCIKIT_LINEAR"] = resize(noise, size[::-1], order=1, anti_aliasing=True, preserve_range=True).round()


def flat(image):
    return np.asarray(image).astype(int).ravel().tolist()


values = {"source": flat(noise), "resized": {name: flat(image) for name, image in resized.items()}}
(OUT / "resized.json").write_text(json.dumps(values) + "\n")
