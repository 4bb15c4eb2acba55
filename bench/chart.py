"""Draws the output of speed.py as bars: the fastest peer's time over Podium's, for each workload.

chart.py "H100, 500 trees=gpu.tsv" "2 cores, 200 trees=cpu.tsv" > speed.svg
"""

import csv
import sys
from html import escape
from pathlib import Path

PANEL, LABEL, ROW, TOP, PER_TIMES = 300, 70, 24, 40, 21


def headlines(path: Path) -> dict[str, float]:
    lines = (line for line in path.read_text().splitlines() if not line.startswith("#"))
    slowest_first = sorted(enumerate(csv.DictReader(lines, delimiter="\t")), key=lambda r: -float(r[1]["seconds"]))
    fastest = {row["workload"]: (place, row) for place, row in slowest_first}
    return {row["workload"]: float(row["ratio"]) for _, row in sorted(fastest.values(), key=lambda r: r[0])}


def panel(left: int, title: str, ratios: dict[str, float]) -> list[str]:
    parts = [f'<text x="{left}" y="22" font-weight="600">{escape(title)}</text>']
    for i, (name, ratio) in enumerate(ratios.items()):
        x, y, width = left + LABEL, TOP + i * ROW, round(ratio * PER_TIMES)
        parts.append(f'<text x="{left}" y="{y + 12}">{escape(name)}</text>')
        parts.append(f'<rect x="{x}" y="{y}" width="{width}" height="16" rx="2" fill="#4f6bed"/>')
        parts.append(f'<rect x="{x}" y="{y}" width="{min(PER_TIMES, width)}" height="16" rx="2" fill="#b9c0cc"/>')
        parts.append(f'<text x="{x + width + 6}" y="{y + 12}">{ratio:.1f}×</text>')
    return parts


def main() -> None:
    panels = {title: headlines(Path(path)) for title, path in (argument.rsplit("=", 1) for argument in sys.argv[1:])}
    width, height = PANEL * len(panels), TOP + ROW * max(map(len, panels.values())) + 28
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif">')
    print(f'<rect width="{width}" height="{height}" fill="#fff"/><g font-size="13" fill="#1c2230">')
    for i, (title, ratios) in enumerate(panels.items()):
        print(*panel(12 + i * PANEL, title, ratios), sep="\n")
    print(f'<text x="12" y="{height - 10}">Training speed. Grey is the fastest peer on that table.</text></g></svg>')


if __name__ == "__main__":
    main()
