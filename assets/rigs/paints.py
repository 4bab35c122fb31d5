"""The pedestrian's materials, and the linear vertex colours that multiply them."""

from shell import Paint

# Name to roughness. All are white: the manifest gives each but `gear` a named colour.
MATERIALS = {"skin": 0.6, "hair": 0.55, "top": 0.9, "bottom": 0.9, "gear": 0.65}


def shade(material: str, value: float = 1) -> Paint:
    return material, (value, value, value)


SKIN, HAIR, TOP, BOTTOM = (shade(name) for name in ("skin", "hair", "top", "bottom"))
TOP_TRIM, BOTTOM_TRIM = shade("top", 0.5), shade("bottom", 0.5)

BLACK: Paint = ("gear", (0.015, 0.015, 0.018))
CHARCOAL: Paint = ("gear", (0.05, 0.05, 0.06))
LINEN: Paint = ("gear", (0.85, 0.84, 0.8))
LEATHER: Paint = ("gear", (0.11, 0.045, 0.02))
TAN: Paint = ("gear", (0.36, 0.16, 0.055))
STRAW: Paint = ("gear", (0.75, 0.58, 0.28))
PAPER: Paint = ("gear", (0.52, 0.34, 0.16))
CRUST: Paint = ("gear", (0.72, 0.4, 0.11))
LEAF: Paint = ("gear", (0.1, 0.3, 0.04))
BRASS: Paint = ("gear", (0.7, 0.5, 0.14))
RED: Paint = ("gear", (0.45, 0.03, 0.03))
OCHRE: Paint = ("gear", (0.62, 0.33, 0.03))
TEAL: Paint = ("gear", (0.02, 0.17, 0.2))
