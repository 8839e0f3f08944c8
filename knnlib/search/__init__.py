"""The same neighbours as neighbors.py finds, quickly. docs/rules.md shows why they are the same."""

from knnlib.search.shortlists import Search

__all__ = ["Search"]
