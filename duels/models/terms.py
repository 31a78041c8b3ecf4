"""What a host chooses for a table. Terms do not change once it is open."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from django.db import models
from django.utils.translation import gettext_lazy as _

from duels.rules.card import Rules


class Clock(models.IntegerChoices):
    """Seconds for a whole card, from its first roll."""

    FAST = 5 * 60, _("5 minutes")
    NORMAL = 15 * 60, _("15 minutes")
    LONG = 3 * 24 * 3600, _("3 days")


@dataclass(frozen=True, slots=True)
class Terms:
    max_strength: int | None = None
    rated: bool = True
    clock: int = Clock.NORMAL.value
    bonus_from: int = Rules().bonus_from
    jokers: int = Rules().jokers
    blind: bool = False

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The terms among `values`, with the defaults for any that are missing."""
        return cls(**{name: values[name] for name in TERM_NAMES if name in values})

    @property
    def clock_label(self) -> str:
        return str(Clock(self.clock).label)

    def admits(self, strength: int) -> bool:
        return self.max_strength is None or strength <= self.max_strength


TERM_NAMES = tuple(field.name for field in fields(Terms))
