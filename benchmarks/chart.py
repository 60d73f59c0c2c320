"""The results of compare.py as an SVG."""

LEFT, WIDTH, ROW = 430, 400, 46
COLOURS = {"headwater": "#0b7285", "dlt": "#adb5bd"}


def draw(bars):
    """`bars` holds a title, headwater's seconds and dlt's seconds."""
    longest, height = max(max(bar[1:]) for bar in bars), ROW * len(bars) + 46
    parts = ['<text x="16" y="24" font-weight="bold">Seconds for the whole process</text>']
    for row, (title, *times) in enumerate(bars):
        top = 40 + row * ROW
        parts.append(f'<text x="{LEFT - 10}" y="{top + 21}" text-anchor="end">{title}</text>')
        for (tool, colour), seconds in zip(COLOURS.items(), times, strict=True):
            length = WIDTH * seconds / longest
            parts += [
                f'<rect x="{LEFT}" y="{top}" width="{length:.0f}" height="15" fill="{colour}"/>',
                f'<text x="{LEFT + length + 6:.0f}" y="{top + 12}">{seconds:.2f} {tool}</text>',
            ]
            top += 17
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="920" height="{height}" '
            'font-family="sans-serif" font-size="13" fill="#212529">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )
