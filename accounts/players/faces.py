"""The faces that a player can pick for their counter.

Each key has two files in `static/img/faces`: an SVG for pages, and a PNG of 160 by 160 pixels for link previews.
"""

from django.utils.translation import gettext_lazy as _

FACES = {
    "girl": _("Girl with pigtails"),
    "boy": _("Boy with a cap"),
    "curls": _("Woman with curls"),
    "beard": _("Man with a beard"),
    "scarf": _("Woman with a headscarf"),
    "quiff": _("Young man with a quiff"),
    "blond": _("Woman with long hair"),
    "grandpa": _("Grandfather with a moustache"),
    "grandma": _("Grandmother with glasses"),
    "cat": _("Cat"),
    "dog": _("Dog"),
    "fox": _("Fox"),
    "owl": _("Owl"),
    "panda": _("Panda"),
    "rabbit": _("Rabbit"),
}
