"""The user's file as features and a target.

`files` gives rows of text, `layout` finds the table among them, `source` reads its columns, and `table`
picks the target and the features.
"""

from knnlib.tables.files import read_cells, write_csv
from knnlib.tables.source import Progress, Source, read_source
from knnlib.tables.spelling import guard, unguard
from knnlib.tables.table import PENGUINS, Table, read_table
from knnlib.tables.wording import count

__all__ = [
    "PENGUINS",
    "Progress",
    "Source",
    "Table",
    "count",
    "guard",
    "read_cells",
    "read_source",
    "read_table",
    "unguard",
    "write_csv",
]
