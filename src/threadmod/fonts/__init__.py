"""The font for pictures. Pillow's own lacks many letters that players' names have."""

import io
from functools import lru_cache
from importlib import resources

from PIL import ImageFont


@lru_cache(maxsize=32)
def font(size: int) -> ImageFont.FreeTypeFont:
    data = resources.files(__package__).joinpath("DejaVuSerif-Bold.ttf").read_bytes()
    return ImageFont.truetype(io.BytesIO(data), size, layout_engine=ImageFont.Layout.BASIC)
