"""A row of dice, as HTML. There are too many rows to cache, and a template would be the slowest part of a move."""

from collections.abc import Sequence

from django.utils.safestring import SafeString

UNROLLED = SafeString('<span class="dice">' + '<span class="die" data-face="0"></span>' * 5 + "</span>")


def dice_row(dice: Sequence[tuple[int, bool]], turned: int | None = None) -> SafeString:
    """`dice` is each face with whether it was kept. `turned` is the place, from 1, of a die that a joker changed."""
    if not dice:
        return UNROLLED
    faces = " ".join(f"{face:d}" for face, _ in dice)
    row = "".join(
        f'<span class="die{" held" * kept}{" turned" * (place == turned)}" data-face="{face:d}"></span>'
        for place, (face, kept) in enumerate(dice, 1)
    )
    return SafeString(f'<span class="dice" role="img" aria-label="{faces}">{row}</span>')
