"""Time from an input event to the new picture in JupyterLab, beside the usual `interact` pattern.

Usage: python -m tests.benchmarks.sliders [WIDGET ...]
"""

import statistics
import sys
import tempfile

from tests.browser.lab import chromium, jupyterlab
from tests.catalogue import WIDGETS

ROUNDS, MOVES = 3, 8

USUAL = """\
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier
from knnlib import datasets

X, y = datasets.blobs()
X, y = X.to_numpy(), [list(datasets.COLOURS).index(label) for label in y]

@interact(k=IntSlider(5, 1, 25))
def draw(k):
    model = KNeighborsClassifier(k).fit(X, y)
    display = DecisionBoundaryDisplay.from_estimator(
        model, X, grid_resolution=300, response_method="predict", alpha=0.3
    )
    display.ax_.scatter(*X.T, c=y)
    plt.show()
"""

# The least that any picture drawn by the kernel can take: a drag on a figure with nothing in it.
EMPTY = """\
from knnlib.widgets.live import Live
from knnlib.widgets.pointer import Handle

def stage(figure):
    figure.subplots()
    return lambda query: str(query)

empty = Live(stage, {"query": Handle((0.5, 0.5))}, (860, 415))
empty
"""

# The clock runs from the event's own time stamp to the first animation frame after the picture is ready.
STOPWATCH = """() => {
    let started, finish;
    window.arm = (type) => {
        window.elapsed = new Promise((resolve) => finish = resolve);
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


def slider_times(page, slider):
    """Single steps, away from the nearer end of the slider and back."""
    slider.focus()
    low, now, high = (float(slider.get_attribute(f"aria-value{end}")) for end in ("min", "now", "max"))
    keys = ["ArrowRight", "ArrowLeft"] if high - now >= now - low else ["ArrowLeft", "ArrowRight"]
    keys = [key for key in keys for _ in range(2)] * (MOVES // 4)
    return [timed(page, "keydown", lambda key=key: page.keyboard.press(key)) for key in keys]


def unprepared_times(notebook, live):
    """The same steps with the frames drawn ahead thrown away, as after a change to another control."""
    notebook.evaluate(
        "import knnlib.widgets.live as live; ahead, live._AHEAD = live._AHEAD, 0; shown.refresh()"
    )
    times = slider_times(live.page, live.settle().slider)
    notebook.evaluate("live._AHEAD = ahead; shown.refresh()")
    return times


def drag_times(notebook, live, variable, xy):
    """A drag that starts on the place that the Python expression `xy` gives."""
    page, (x, y) = live.page, live.pixel(notebook, variable, xy)
    page.mouse.move(x, y)
    page.mouse.down()
    steps = range(8, 8 + 3 * MOVES, 3)
    times = [timed(page, "pointermove", lambda step=step: page.mouse.move(x + step, y)) for step in steps]
    page.mouse.up()
    return times


def measure(notebook, name):
    """Each gesture's times on one widget, taking turns with the usual pattern."""
    page, times = notebook.page, {}
    page.evaluate(STOPWATCH)
    for _ in range(ROUNDS):
        usual = page.locator(".widget-interact")
        usual.scroll_into_view_if_needed()
        times.setdefault("usual", []).extend(slider_times(page, usual.get_by_role("slider")))
        live = notebook.live(0)
        times.setdefault("ahead", []).extend(slider_times(page, live.slider))
        times.setdefault("on demand", []).extend(unprepared_times(notebook, live))
        if name == "explorer":
            for gesture, xy in {"query drag": "shown.query", "point drag": "shown.X.iloc[1]"}.items():
                times.setdefault(gesture, []).extend(drag_times(notebook, live.settle(), "shown", xy))
            live.settle()
            floor = drag_times(notebook, notebook.live(2), "empty", (0.5, 0.5))
            times.setdefault("drag on an empty figure (the floor)", []).extend(floor)
        notebook.live(0)
    return {gesture: statistics.median(values) for gesture, values in times.items()}


def main(names=()):
    drags = ["\n| in the Explorer | ours | usual (ms) |\n|---|--:|--:|"]
    print("| widget's main slider | drawn ahead | drawn on demand | usual (ms) |\n|---|--:|--:|--:|")
    with chromium() as browser, tempfile.TemporaryDirectory() as folder, jupyterlab(browser, folder) as lab:
        for name in names or WIDGETS:
            source = f"from tests.catalogue import WIDGETS\nshown = WIDGETS[{name!r}]()\nshown"
            with lab.scratch(source, USUAL, EMPTY) as notebook:
                medians = measure(notebook, name)
            usual = medians.pop("usual")
            ours = {gesture: f"{ms:.0f} ms, {usual / ms:.1f}x" for gesture, ms in medians.items()}
            print(f"| `{name}` | {ours.pop('ahead')} | {ours.pop('on demand')} | {usual:.0f} |", flush=True)
            drags += [f"| {gesture} | {result} | {usual:.0f} |" for gesture, result in ours.items()]
    print(*drags, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
