"""Time the first Shift + Enter to a live picture in JupyterLab, and each notebook from start to end.

Usage: python -m tests.benchmarks.notebooks [first] [whole]
"""

import statistics
import sys
import tempfile
import time

import nbformat
from nbclient import NotebookClient

from tests.benchmarks.sliders import USUAL
from tests.browser.lab import PANEL, chromium, jupyterlab
from tests.refresh_notebooks import NOTEBOOKS, all_notebooks

READING_MS, ROUNDS, WORST_ROWS = 5000, 3, 5
OTHER_LESSONS = ["05_voronoi", "explorer"]
MEGABYTES = "print(next(int(line.split()[1]) for line in open('/proc/self/status') if {!r} in line) // 1024)"

# A lesson is open once its text has come.
OPENED = "performance.getEntriesByType('resource').find((r) => /contents.*ipynb/.test(r.name)).responseEnd"

GO_TO_FIRST_CODE = f"""() => {{
    const notebook = {PANEL}.content, last = notebook.activeCellIndex;
    notebook.activeCellIndex = notebook.widgets.findIndex((cell) => cell.model.type === "code");
    notebook.activate();
    return last - notebook.activeCellIndex + 1;
}}"""

# From the first key press to the first animation frame after the picture is ready.
STOPWATCH = """() => {
    let started;
    addEventListener("keydown", (event) => event.key === "Enter" && (started ??= event.timeStamp), true);
    window.elapsed = new Promise((resolve, reject) => {
        setTimeout(reject, 60000, "No picture came.");
        const stop = () => requestAnimationFrame(() => resolve(performance.now() - started));
        addEventListener("knn-frame", stop);
        document.addEventListener("load", ({target}) => target.closest(".widget-interact") && stop(), true);
    });
}"""


def first_picture(opening, words):
    """After five seconds: the kernel's memory, and the time to run the cells down to the one with `words`."""
    with opening as notebook:
        page = notebook.page
        page.wait_for_timeout(max(0, READING_MS - page.evaluate(f"performance.now() - {OPENED}")))
        waiting_mb = int(notebook.evaluate(MEGABYTES.format("VmRSS")))
        notebook.cell(words)
        presses = page.evaluate(GO_TO_FIRST_CODE)
        page.evaluate(STOPWATCH)
        for _ in range(presses):
            page.keyboard.press("Shift+Enter")
        ms = page.evaluate("elapsed")
        return ms, presses, waiting_mb, int(notebook.evaluate(MEGABYTES.format("VmRSS")))


def first_pictures():
    taken = {"usual": [], "00_start_here": []}
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, jupyterlab(browser, folder) as lab:
        for name in ["usual", "00_start_here"] * ROUNDS + OTHER_LESSONS:
            if name == "usual":
                found = first_picture(lab.scratch(USUAL, run=False), "@interact")
            else:
                found = first_picture(lab.open(lab.copy(f"{name}.ipynb"), run=False), "widgets.")
            taken.setdefault(name, []).append(found)
    medians = {name: [*map(statistics.median, zip(*runs, strict=True))] for name, runs in taken.items()}
    print("| first live picture | presses | ms | ratio | kernel before (MB) | after (MB) |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (ms, presses, before, after) in medians.items():
        ratio = medians["usual"][0] / ms
        print(f"| {name} | {presses} | {ms:.0f} | {ratio:.1f}x | {before} | {after} |", flush=True)


def whole_notebooks():
    rows = []
    for path in all_notebooks():
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(MEGABYTES.format("VmHWM")))
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            NotebookClient(notebook).execute(cwd=folder)
            seconds = time.perf_counter() - start
        rows.append((seconds, int(notebook.cells[-1].outputs[0].text), path.relative_to(NOTEBOOKS)))
    seconds, peaks, _ = zip(*rows, strict=True)
    print("\n| notebook, in a fresh kernel | seconds | kernel's peak (MB) |\n|---|--:|--:|")
    print(f"| median of {len(rows)} | {statistics.median(seconds):.1f} | {statistics.median(peaks):.0f} |")
    largest = max(rows, key=lambda row: row[1])
    for seconds, peak, name in dict.fromkeys([*sorted(rows, reverse=True)[:WORST_ROWS], largest]):
        print(f"| {name} | {seconds:.1f} | {peak} |")


if __name__ == "__main__":
    parts = {"first": first_pictures, "whole": whole_notebooks}
    for part in sys.argv[1:] or parts:
        parts[part]()
