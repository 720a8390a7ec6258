"""The themes and example sessions that come with the product."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """A wheel holds them inside the package, and a checkout beside it."""
    package = Path(__file__).parent
    inside = package / "shipped" / folder
    return inside if inside.is_dir() else package.parent / folder
