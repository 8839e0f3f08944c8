"""The user's file as features and a target."""

from knnlib.tables.sheets import write_csv
from knnlib.tables.table import PENGUINS, Progress, Source, Table, count, read_source, read_table

__all__ = ["PENGUINS", "Progress", "Source", "Table", "count", "read_source", "read_table", "write_csv"]
