"""Draws the rows' ratios as an SVG. On its logarithmic axis a loss is as long as an equal win."""

import math
from dataclasses import dataclass
from xml.sax.saxutils import escape

WIDTH, LEFT, RIGHT, TOP, PITCH = 760, 130, 590, 76, 18
LEAST, MOST = 1 / 4, 4  # A bar beyond these is cut off, and its label says the rest.
TICKS = (0.25, 0.5, 1, 2, 4)
WIN, LOSS, INK, RULE = "#2a6fb0", "#c8401e", "#222", "#ddd"


@dataclass
class Bar:
    name: str
    ratio: float
    peer: str
    target: float


def place(ratio):
    share = math.log(min(max(ratio, LEAST), MOST) / LEAST) / math.log(MOST / LEAST)
    return round(LEFT + share * (RIGHT - LEFT), 1)


def text(x, y, words, anchor="start", colour=INK):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'


def upright(x, top, bottom, colour, width=1):
    return f'<path d="M{x} {top}V{bottom}" stroke="{colour}" stroke-width="{width}"/>'


def draw_bar(bar, y):
    start, end = sorted([place(1), place(bar.ratio)])
    colour = WIN if bar.ratio >= 1 else LOSS
    return [
        text(LEFT - 8, y + 10, bar.name, "end"),
        f'<rect x="{start}" y="{y}" width="{end - start:.1f}" height="12" fill="{colour}"/>',
        upright(place(bar.target), y - 2, y + 14, INK, 2),
        text(RIGHT + 56, y + 10, f"{bar.ratio:.2f}x", "end", colour),
        text(RIGHT + 62, y + 10, bar.peer),
    ]


def draw(bars, host):
    bottom = TOP + PITCH * len(bars)
    shapes = [
        f'<rect width="{WIDTH}" height="{bottom + 10}" fill="white"/>',
        text(10, 20, f"The fastest peer's time over Tenon's, on {host}."),
        text(
            10,
            38,
            "Tenon is slower to the left of 1x. A black mark is the target. Both stop at 4x.",
        ),
    ]
    for tick in TICKS:
        shapes.append(upright(place(tick), TOP - 6, bottom, INK if tick == 1 else RULE))
        shapes.append(text(place(tick), TOP - 12, f"{tick:g}x", "middle"))
    for index, bar in enumerate(bars):
        shapes += draw_bar(bar, TOP + PITCH * index)
    size = f'width="{WIDTH}" height="{bottom + 10}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, *shapes, "</svg>\n"])
