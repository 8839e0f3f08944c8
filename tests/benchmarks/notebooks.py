"""Time each notebook from start to end in a fresh kernel, each import, and each widget's first picture.

Usage: python -m tests.benchmarks.notebooks
"""

import statistics
import subprocess
import sys
import tempfile
import time

import nbformat
from nbclient import NotebookClient

from tests.catalogue import WIDGETS
from tests.refresh_notebooks import all_notebooks

PEAK_MB = "print(next(int(line.split()[1]) for line in open('/proc/self/status') if 'VmHWM' in line) // 1024)"
IMPORTS = ["import knnlib", "from knnlib import KNNClassifier", "from knnlib import widgets"]
IMPORTS += ["from sklearn.neighbors import KNeighborsClassifier"]


def seconds(function, times=1):
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        function()
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def main():
    print("| notebook | seconds | kernel's peak (MB) |\n|---|--:|--:|")
    for path in all_notebooks():
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK_MB))
        with tempfile.TemporaryDirectory() as folder:
            taken = seconds(lambda: NotebookClient(notebook).execute(cwd=folder))  # noqa: B023
        print(f"| {path.stem} | {taken:.1f} | {notebook.cells[-1].outputs[0].text.strip()} |", flush=True)

    print("\n| statement, in a new Python | seconds |\n|---|--:|")
    for statement in IMPORTS:
        print(
            f"| `{statement}` | "
            f"{seconds(lambda s=statement: subprocess.run([sys.executable, '-c', s]), 3):.2f} |"
        )

    print("\n| widget | first picture (ms) |\n|---|--:|")
    for name, make in WIDGETS.items():
        print(f"| `{name}` | {1000 * seconds(make):.0f} |", flush=True)


if __name__ == "__main__":
    main()
