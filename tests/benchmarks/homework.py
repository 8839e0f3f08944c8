"""Time `knn-course assign` and `mark` for a simulated class, on all topics, with imports counted.

Run `python -m tests.benchmarks.homework [STUDENTS ...]`.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tests.course.homework.simulated import answers_of, canvas_roster, filled_in, ids, key_of


def timed(*arguments):
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "knnlib.course.cli", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    busy = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{time.perf_counter() - start:.1f} s ({busy:.1f} s of processor)"


def hand_in_all(folder, students, path):
    """A zip of papers in which about half the problems have a known mistake."""
    rng = random.Random(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            mistakes = {
                topic: rng.choice([name for step in problem["steps"] for name in step["wrong"]])
                for topic, problem in key_of(folder, student).items()
                if rng.random() < 0.5
            }
            notebook = filled_in(folder, student, answers_of(folder, student, **mistakes))
            archive.writestr(f"{student}/homework.ipynb", json.dumps(notebook))


def main():
    print("| Papers | assign | mark |\n|---|---|---|")
    for count in map(int, sys.argv[1:] or [120, 1200]):
        with tempfile.TemporaryDirectory() as scratch:
            folder, handed_in = Path(scratch, "week"), Path(scratch, "submissions.zip")
            making = timed("assign", canvas_roster(Path(scratch, "roster.csv"), ids(count)), "--out", folder)
            hand_in_all(folder, ids(count), handed_in)
            print(f"| {count:,} | {making} | {timed('mark', folder, handed_in)} |", flush=True)


if __name__ == "__main__":
    main()
