"""Distances: the stops of the slider for p, and three points that take turns at being nearest to (0, 0)."""

import math

import pandas as pd

POWERS = (1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6, 8, 12, 20, math.inf)
CANDIDATES = pd.DataFrame([[4, 0], [-3.5, 1], [3, -3]], index=list("PQR"), columns=["x", "y"])
