"""The user's file as features and a target."""

from knnlib.tables.columns import unguard
from knnlib.tables.sheets import read_cells, write_csv
from knnlib.tables.table import PENGUINS, Progress, Source, Table, count, read_source, read_table

__all__ = [
    "PENGUINS",
    "Progress",
    "Source",
    "Table",
    "count",
    "read_cells",
    "read_source",
    "read_table",
    "unguard",
    "write_csv",
]
