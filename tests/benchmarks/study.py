"""Time and peak memory for 100,000 rows by 30 columns, from file to result.

Run `python -m tests.benchmarks.study`. Each case gets a process of its own, and imports are counted.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

ROWS, FEATURES = 100_000, 30
STUDY = """
import sys
from knnlib import read_table, run_study
study = run_study(read_table(sys.argv[1]))
print(f"{len(study.table.y):,} rows, {study.model.metric}, k = {study.model.k}")
"""


def measure(path):
    """Seconds, processor seconds, peak megabytes (sampled every 20 ms) and the study's own line."""
    start, peak, busy = time.perf_counter(), 0, 0.0
    process = psutil.Popen([sys.executable, "-c", STUDY, path], stdout=subprocess.PIPE, text=True)
    while process.poll() is None:
        try:
            peak, busy = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
        except psutil.NoSuchProcess:
            break
        time.sleep(0.02)
    output, _ = process.communicate()
    if not output:
        raise RuntimeError(f"The study of {path.name} failed.")
    return time.perf_counter() - start, busy, peak / 1e6, output.strip()


def main():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(ROWS, FEATURES)).round(5)).add_prefix("x")
    signal = X.x0 + X.x1 * X.x2
    classes = X.assign(label=np.array(["low", "middle", "high"])[np.digitize(signal, [-0.5, 0.5])])
    cases = {
        "classes, commas": (classes, {}),
        "classes, semicolons and decimal commas": (classes, {"sep": ";", "decimal": ","}),
        "classes, from four-way categories": (
            X.map(lambda x: "abcd"[int(x * 1e5) % 4]).assign(label=classes.label),
            {},
        ),
        "numbers, commas": (X.assign(value=signal.round(5)), {}),
    }
    print(f"{ROWS:,} simulated rows by {FEATURES} features, from file to result")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (frame, options) in cases.items():
            frame.to_csv(path, index=False, **options)
            seconds, busy, megabytes, result = measure(path)
            print(f"{name}: {seconds:.1f} s ({busy:.1f} s of processor), {megabytes:.0f} MB; {result}")


if __name__ == "__main__":
    main()
