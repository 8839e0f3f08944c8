"""Time from an input event to the new picture in JupyterLab, beside the usual `interact` pattern.

Usage: python -m tests.benchmarks.sliders [WIDGET ...]
With names, it prints each of their rows; without, a summary of all widgets and the worst rows.
"""

import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from tests.browser.lab import LiveFigure, chromium, jupyterlab
from tests.catalogue import WIDGETS

MOVES, WORST_ROWS = 8, 5
NOT_DRAWN = ("a click will", "class")  # the Explorer's tools, which leave the picture as it is

USUAL = """\
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.datasets import make_blobs
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier

X, y = make_blobs(150, centers=[[3, 3], [7, 3], [5, 6.46]], cluster_std=1.05, random_state=0)

@interact(k=IntSlider(5, 1, 25))
def draw(k):
    model = KNeighborsClassifier(k).fit(X, y)
    display = DecisionBoundaryDisplay.from_estimator(
        model, X, grid_resolution=300, response_method="predict", alpha=0.3
    )
    display.ax_.scatter(*X.T, c=y)
    plt.show()
"""

# The least that any picture drawn by the kernel can take: a figure with nothing in it.
EMPTY = """\
from knnlib.widgets.controls import slider
from knnlib.widgets.live import Live
from knnlib.widgets.pointer import Handle

def stage(figure):
    figure.subplots()
    return lambda n, query: f"{n} {query}"

empty = Live(stage, {"n": slider("n", 5, 1, 25), "query": Handle((0.5, 0.5))}, (860, 415))
empty
"""

# The clock runs from the event's own time stamp to the first animation frame after the picture is ready.
STOPWATCH = """() => {
    let started, finish;
    window.arm = (type) => {
        window.elapsed = new Promise((resolve, reject) => {
            finish = resolve;
            setTimeout(() => reject(`No picture followed ${document.activeElement.outerHTML}`), 20000);
        });
        addEventListener(type, (event) => started = event.timeStamp, {capture: true, once: true});
    };
    const stop = () => {
        const [from, done] = [started, finish];
        started = undefined;
        if (from) requestAnimationFrame(() => done(performance.now() - from));
    };
    addEventListener("knn-frame", (event) => event.detail.sharp || stop());
    document.addEventListener("load", (event) => event.target.tagName === "IMG" && stop(), true);
}"""


def timed(page, event, action):
    page.wait_for_timeout(40)
    page.evaluate("arm", event)
    action()
    return page.evaluate("elapsed")


def slider_times(page, slider, moves=MOVES):
    """Single steps, away from the nearer end of the slider and back."""
    slider.focus()
    low, now, high = (float(slider.get_attribute(f"aria-value{end}")) for end in ("min", "now", "max"))
    keys = ["ArrowRight", "ArrowLeft"] if high - now >= now - low else ["ArrowLeft", "ArrowRight"]
    keys = [key for key in keys for _ in range(2)] * (moves // 4)
    return [timed(page, "keydown", lambda key=key: page.keyboard.press(key)) for key in keys]


@contextmanager
def nothing_ahead(notebook, live, variable="shown"):
    """As when a control is moved before the kernel has had a pause, or far from where it stood."""
    notebook.evaluate("moves.likely, likely = lambda *_: (), moves.likely")
    notebook.evaluate(f"{variable}.refresh(restage=True)")
    live.settle()
    yield
    notebook.evaluate("moves.likely = likely")


def switch_times(live, changes):
    """For each tick, menu or row of buttons: the median of one change, or of it and the change back."""
    page, medians = live.page, []
    for control in live.box.locator("[type=checkbox], select, .widget-toggle-buttons").all():
        label = control.evaluate("(node) => node.closest('.lm-Widget').querySelector('label').textContent")
        buttons = control.locator("button")
        if not control.is_visible() or " ".join(label.split()) in NOT_DRAWN:
            continue
        if buttons.count():
            here = buttons.evaluate_all("(all) => all.findIndex((button) => button.matches('.mod-active'))")
            steps = [("click", buttons.nth(at).click) for at in (int(not here), here)]
        elif control.get_attribute("type"):
            steps = [("click", control.click)] * 2
        else:
            keys = ["ArrowUp", "ArrowDown"][:: 1 if control.evaluate("(menu) => menu.selectedIndex") else -1]
            steps = [("keydown", partial(control.press, key)) for key in keys]
        times = [timed(live.settle().page, *step) for step in steps[:changes]]
        medians.append(statistics.median(times))
        if changes == 1:
            timed(page, *steps[1])
    return medians


def drag_times(notebook, live, variable, xy):
    """A drag that starts on the place that the Python expression `xy` gives."""
    page, (x, y) = live.page, live.pixel(notebook, variable, xy)
    page.mouse.move(x, y)
    page.mouse.down()
    steps = range(8, 8 + 9 * MOVES, 3)
    times = [timed(page, "pointermove", lambda step=step: page.mouse.move(x + step, y)) for step in steps]
    page.mouse.up()
    return times


class Row(NamedTuple):
    widget: str
    ms: float
    usual_ms: float

    @property
    def ratio(self):
        return self.usual_ms / self.ms


def show(notebook, name):
    notebook.evaluate(f"name = {name!r}")
    cell = notebook.cell("WIDGETS[name]")
    notebook.command("notebook:run-cell")
    cell.locator(".knn-live").evaluate("(node) => node.scrollIntoView({block: 'center'})")
    return LiveFigure(cell.locator(".knn-live")).settle()


def usual_times(notebook):
    return slider_times(notebook.page, notebook.cell("@interact").get_by_role("slider"), 4)


def measure(notebook, name):
    """Each gesture's median time on one widget. For ticks and menus, that of the slowest."""
    live, times, median = show(notebook, name), {}, statistics.median
    if has_slider := live.slider.count():
        times["slider, drawn ahead"] = median(slider_times(live.page, live.slider))
    if switches := switch_times(live, 2):
        times["tick or menu"] = max(switches)
    if name == "explorer":
        for gesture, xy in {"query drag": "shown.query", "point drag": "shown.X.iloc[1]"}.items():
            times[gesture] = median(drag_times(notebook, live.settle(), "shown", xy))
    with nothing_ahead(notebook, live):
        if has_slider:
            times["slider, drawn on demand"] = median(slider_times(live.page, live.slider))
        if switches:
            times["tick or menu, first use with nothing drawn ahead"] = max(switch_times(live, 1))
    live.settle()
    if name == "explorer":
        empty = LiveFigure(notebook.cell("empty =").locator(".knn-live")).settle()
        times["drag on an empty figure"] = median(drag_times(notebook, empty, "empty", (0.5, 0.5)))
        with nothing_ahead(notebook, empty, "empty"):
            times["slider on an empty figure, on demand"] = median(slider_times(empty.page, empty.slider, 24))
    return times


def report(rows, how_many):
    print("| gesture | widgets | median (ms) | median ratio | lowest ratio |\n|---|--:|--:|--:|--:|")
    for gesture, own in rows.items():
        ms, ratios = statistics.median(row.ms for row in own), [row.ratio for row in own]
        print(
            f"| {gesture} | {len(own)} | {ms:.0f} | {statistics.median(ratios):.1f}x | {min(ratios):.1f}x |"
        )
    print("\n| worst rows | widget | ours (ms) | usual (ms) | ratio |\n|---|---|--:|--:|--:|")
    for gesture, own in rows.items():
        for row in sorted(own, key=lambda row: row.ratio)[:how_many] if len(own) > 1 else ():
            print(f"| {gesture} | `{row.widget}` | {row.ms:.0f} | {row.usual_ms:.0f} | {row.ratio:.1f}x |")


def main(names=()):
    rows = defaultdict(list)
    ours = "from knnlib.widgets import moves\nfrom tests.catalogue import WIDGETS\nname = 'six_points'"
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(browser, folder) as lab,
        lab.scratch(ours, "shown = WIDGETS[name]()\nshown", USUAL, EMPTY) as notebook,
    ):
        notebook.page.evaluate(STOPWATCH)
        after = usual_times(notebook)
        for name in names or WIDGETS:
            before, times, after = after, measure(notebook, name), usual_times(notebook)
            for gesture, ms in times.items():
                rows[gesture].append(Row(name, ms, statistics.median(before + after)))
    report(rows, len(names) or WORST_ROWS)


if __name__ == "__main__":
    main(sys.argv[1:])
