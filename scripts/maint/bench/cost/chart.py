"""Draws each kernel's time, over its whole-program time, as an SVG bar chart."""

import math

from maint.bench.cost.results import Results
from maint.bench.cost.subjects import KERNELS, LTO, RDC, WAYS, WHOLE

_TITLE = "Kernel time over whole-program (shorter is faster)"
_COLOURS = {WHOLE: "#8c959f", RDC: "#d55e00", LTO: "#0072b2"}
_AXIS = 'fill="none" stroke="#57606a"'
_WIDTH, _LEFT, _RIGHT, _TOP = 720, 250, 660, 52
_ROW, _BAR, _GAP = 22, 16, 16
_GROUP = len(WAYS) * _ROW + _GAP
_BOTTOM = _TOP + len(KERNELS) * _GROUP - _GAP
_HEIGHT = _BOTTOM + 38


def draw(results: Results) -> str:
    longest = max(results.ratio(way, kernel) for way in WAYS for kernel in KERNELS)
    step = math.ceil(longest / 10)
    end = step * math.ceil(longest / step)
    scale = (_RIGHT - _LEFT) / end
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        'font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328">',
        f"<title>{_TITLE}</title>",
        # Its own background keeps it legible whatever the colour of the page.
        f'<rect x="0.5" y="0.5" width="{_WIDTH - 1}" height="{_HEIGHT - 1}" rx="6" '
        'fill="#fff" stroke="#d0d7de"/>',
        _text(16, 30, _TITLE, 'font-size="15" font-weight="bold"'),
    ]
    for tick in range(0, end + 1, step):
        x = _LEFT + tick * scale
        parts.append(f'<path d="M{x:.1f} {_BOTTOM + 2}v5" {_AXIS}/>')
        parts.append(_text(x, _BOTTOM + 22, f"{tick}×", 'text-anchor="middle" fill="#57606a"'))
    parts.append(f'<path d="M{_LEFT} {_TOP - 4}V{_BOTTOM + 2}H{_RIGHT}" {_AXIS}/>')
    for group, kernel in enumerate(KERNELS):
        top = _TOP + group * _GROUP
        parts.append(_text(16, top + 13, kernel.title, 'font-weight="bold"'))
        for row, way in enumerate(WAYS):
            y, ratio = top + row * _ROW, results.ratio(way, kernel)
            parts += [
                _text(_LEFT - 8, y + 13, way.title, 'text-anchor="end"'),
                f'<rect x="{_LEFT}" y="{y}" width="{ratio * scale:.1f}" height="{_BAR}" '
                f'fill="{_COLOURS[way]}"/>',
                _text(_LEFT + ratio * scale + 6, y + 13, f"{ratio:.2f}"),
            ]
    return "\n".join([*parts, "</svg>", ""])


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}'.rstrip() + f">{words}</text>"
