"""Draws the picture of a link preview. Its dice are only decoration, and are always the same."""

from functools import lru_cache
from io import BytesIO

from django.conf import settings
from PIL import Image, ImageColor, ImageDraw, ImageFont

from duels.presenters.previews import Portrait, Preview

_WIDTH, _HEIGHT = 1200, 630
_SMOOTHING = 2  # Pillow does not smooth the edges of shapes, so they are drawn larger.
_FELT, _RIM, _CREAM, _SOFT, _GOLD, _INK = "#17603f", "#0d3526", "#f7f3e6", "#cfe3d6", "#f2c14e", "#1c2520"
_HUES = (0, 25, 95, 185, 210, 245, 285, 330)  # as in parts.css
_PIPS = {3: [(1, -1), (0, 0), (-1, 1)], 6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)]}
_STATIC = settings.ASSETS_DIR / "static"


@lru_cache(maxsize=32)
def png_of(preview: Preview) -> bytes:
    canvas = _felt().copy()
    _write(canvas, (600, 72), "Duelo", 52, _GOLD)
    for index, portrait in enumerate(preview.portraits):
        _draw_portrait(canvas, portrait, (2 * index + 1) * 500 // len(preview.portraits) + 100)
    if len(preview.portraits) == 2:
        _paste(canvas, _die(6, 76, 10), (566, 186))
        _paste(canvas, _die(3, 76, -14), (636, 226))
    elif not preview.portraits:
        for index, face in enumerate((6, 6, 3, 6, 6)):
            _paste(canvas, _die(face, 140, 8 if index % 2 else -8), (220 + 190 * index, 280))
    _write(canvas, (600, 500), preview.title, 44, _CREAM)
    _write(canvas, (600, 556), preview.description, 30, _SOFT, weight=500)
    file = BytesIO()
    canvas.save(file, "PNG")
    return file.getvalue()


@lru_cache(maxsize=1)
def _felt() -> Image.Image:
    large = Image.new("RGB", (_WIDTH * _SMOOTHING, _HEIGHT * _SMOOTHING), _RIM)
    ImageDraw.Draw(large).rounded_rectangle((40, 40, large.width - 40, large.height - 40), 96, _FELT)
    return large.reduce(_SMOOTHING)


def _draw_portrait(canvas: Image.Image, portrait: Portrait, x: int) -> None:
    top, player = (200 if portrait.figure else 240), portrait.player
    if player and player.face:
        with Image.open(_STATIC / f"{player.face}.png") as face:
            _paste(canvas, face.convert("RGBA"), (x, top))
    else:
        colour = f"hsl({_HUES[player.colour]}, 50%, 31%)" if player else _RIM
        counter = Image.new("RGBA", (160 * _SMOOTHING,) * 2)
        ImageDraw.Draw(counter).ellipse((0, 0, counter.width - 1, counter.height - 1), colour, _CREAM, 8)
        _paste(canvas, counter.reduce(_SMOOTHING), (x, top))
        _write(canvas, (x, top), portrait.name[0].upper() if player else "?", 80, _CREAM)
    _write(canvas, (x, top + 118), portrait.name, 44, _CREAM, room=440)
    _write(canvas, (x, top + 200), portrait.figure, 96, _GOLD if portrait.is_winner else _CREAM)


@lru_cache(maxsize=8)
def _die(face: int, side: int, tilt: int) -> Image.Image:
    side *= _SMOOTHING
    die = Image.new("RGBA", (side, side), (*ImageColor.getrgb(_FELT), 0))
    pen = ImageDraw.Draw(die)
    pen.rounded_rectangle((0, 0, side - 1, side - 1), side // 5, "#fffdf6")
    for x, y in _PIPS[face]:
        pen.circle((side * (0.5 + 0.24 * x), side * (0.5 + 0.24 * y)), side * 0.09, _INK)
    return die.rotate(tilt, Image.Resampling.BICUBIC, expand=True).reduce(_SMOOTHING)


def _paste(canvas: Image.Image, part: Image.Image, centre: tuple[int, int]) -> None:
    canvas.paste(part, (centre[0] - part.width // 2, centre[1] - part.height // 2), part)


def _write(
    canvas: Image.Image, centre: tuple[int, int], text: str, size: int, colour: str, weight: int = 800, room: int = 1080
) -> None:
    """Draws centred text, in a smaller size if it would be wider than `room` pixels."""
    font = _font(size, weight)
    if (width := font.getlength(text)) > room:
        font = _font(int(size * room / width), weight)
    ImageDraw.Draw(canvas).text(centre, text, colour, font, anchor="mm")


def _font(size: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(_STATIC / "fonts/inter-names.woff2", size)
    font.set_variation_by_axes([weight])
    return font
