"""Draws docs/board.svg from real games. Run it from the checkout, with the project's own Python."""

import io
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.table import Table  # noqa: E402
from voice_games.host.effects import Say, Show  # noqa: E402
from voice_games.loop.board import framed  # noqa: E402

# Rich's own frame fetches a font from the web.
FRAME = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" role="img">
<title>The dog game's garden and the bird game's paths, drawn in a terminal</title>
<style>text {{ font-size: {char_height}px; font-family: "DejaVu Sans Mono", monospace }} {styles}</style>
<defs>{lines}</defs>
<rect width="100%" height="100%" rx="8" fill="#1e1e1e"/>
<g transform="translate({terminal_x}, 24)">{backgrounds}{matrix}</g>
</svg>
"""

console = Console(file=io.StringIO(), record=True, width=56, force_terminal=True, color_system="256")
for game, variant, turns in (("dog", "classic", 14), ("bird", "race", 14)):
    table = Table(game, variant, seed=3)
    table.play(lambda _, table=table, turns=turns: len(table.all.facts("rolled")) >= turns)
    console.print(Text(" ".join(filter(None, (line.text for line in table.last(Say).lines))), "bold"))
    console.print(framed(table.last(Show)))
picture = console.export_svg(code_format=FRAME, unique_id="board", font_aspect_ratio=0.602)
(ROOT / "docs" / "board.svg").write_text(picture, encoding="utf-8")
