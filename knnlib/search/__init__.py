"""The same neighbours as neighbors.py finds, quickly."""
