"""The same neighbours as neighbors.py finds, quickly. docs/rules.md shows why they are the same."""

from knnlib.search.shortlists import Search
from knnlib.search.threads import copied

__all__ = ["Search", "copied"]
