"""Where the bundled models, rules, summaries and outlines lie."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
