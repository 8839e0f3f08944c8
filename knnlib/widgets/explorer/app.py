"""The Explorer's controls, and what they do."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from knnlib.distances import METRICS
from knnlib.models import KNNClassifier
from knnlib.widgets.controls import buttons, menu, player, require, row, slider, steps, tick
from knnlib.widgets.explorer import editing, exchange, panels, scenes
from knnlib.widgets.explorer.analysis import Analysis
from knnlib.widgets.explorer.challenges import ANSWERS
from knnlib.widgets.explorer.history import History, State
from knnlib.widgets.explorer.shelf import Shelf
from knnlib.widgets.live import Live
from knnlib.widgets.moves import Move
from knnlib.widgets.painter import Settings
from knnlib.widgets.pointer import Event, Handle
from knnlib.widgets.saving import saver

_SIZES = (10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000, 20000)
# With more points, or these metrics, analysing a move ahead would hold up the controls.
_MOST_AHEAD, _SLOW_METRICS = 400, ("cosine", "hamming")


class Explorer(Live):
    """The linked picture that `explorer` opens. `X`, `y`, `query` and `model` are what is on screen."""

    def __init__(
        self, scene: scenes.Scene, query: scenes.Place, ties: str, answers: bool, **controls: Any
    ) -> None:
        self._editor = editing.Editor(scene, query)
        self._opening = State(scene, query, {name: control.value for name, control in controls.items()})
        self._history, self._shelf = History(), Shelf()
        self._offered = {scene.source: scene}  # the data that was passed in or opened
        self._gesture: object = None
        self._ties, self._top_k = ties, controls["k"].max
        self._answers = ANSWERS if answers else {}
        self._analyse = lru_cache(maxsize=1)(Analysis)
        self._following = False
        self.data = menu("data", scene.source, [scene.source])
        self.tool = buttons("a click will", "add", ["add", "remove", "relabel"])
        self.label = menu("class", None, [None])
        self.label.layout.max_width = "150px"
        self.count = steps("points", scene.draw[0], sorted({*_SIZES, scene.draw[0]}), width=215)
        self.noise = slider("noise", scene.draw[1], 0, 2, 0.1, width=195)
        self._fresh = self.button("Fresh draw", lambda: self._choose(self._editor.scene.draw[2] + 1))
        self._undo = self.button("Undo", lambda: self._load(self._history.undo()))
        self._redo = self.button("Redo", lambda: self._load(self._history.redo()))
        self.controls = controls
        super().__init__(
            panels.stage, controls, (860, 415), on_input=self._respond, keys=editing.KEYS, help=editing.HELP
        )
        for control in (self.data, self.count, self.noise):
            control.observe(self._data_changed, "value")
        self._arrange()

    def _arrange(self) -> None:
        c = self.controls
        more = ipywidgets.ToggleButton(description="More", icon="caret-down", layout={"width": "auto"})
        folded = ipywidgets.VBox(
            [
                row(c["p"], c["shade"], c["edges"], c["mistakes"], self._redo),
                row(self.count, self.noise, self._fresh),
                row(
                    saver(
                        "Save points", "points.csv", self.save_points, load=self.open_points, of=self._history
                    ),
                    saver("Save picture", "explorer.png", self.save_picture, of=self._history),
                ),
            ],
            layout={"display": "none"},
        )
        more.observe(
            lambda change: setattr(folded.layout, "display", None if change.new else "none"), "value"
        )
        self.bar.children = [c["k"], player(c["k"]), c["metric"], c["weights"], c["standardize"]]
        reset = self.button(
            "Reset", lambda: self._load(self._opening), "Back to the opening data and settings"
        )
        editing_bar = row(self.data, self.tool, self.label, self._undo, reset, more)
        self.children = [self.bar, editing_bar, folded, self.screen]
        self.add_class("knn-explorer")

    @property
    def X(self) -> pd.DataFrame:
        """A copy of the points."""
        return self._editor.scene.X

    @property
    def y(self) -> NDArray:
        """A copy of their labels."""
        return self._editor.scene.y.copy()

    @property
    def query(self) -> scenes.Place:
        """Where the star is."""
        return self._editor.query

    @property
    def model(self) -> KNNClassifier:
        """A classifier with the current settings, fitted to the points if there are any."""
        model = KNNClassifier(self.controls["k"].value, **self._model_settings(super().settings()))
        return model.fit(self.X, self.y) if len(self.y) else model

    def save_points(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the points as CSV: the two columns, then the label."""
        exchange.write_points(self._editor.scene, path, overwrite)

    def open_points(self, path: str | Path) -> None:
        """Show the points of a file that `save_points` wrote."""
        scene = exchange.read_points(Path(path))
        self._offered[scene.source] = scene
        self._editor.show(scene)
        self.refresh()

    def save_picture(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the picture as PNG, JPEG, PDF or SVG, by the ending of the name."""
        exchange.write_picture(self.settings(), self.size, Path(path), overwrite)

    @property
    def watched(self) -> dict[str, Any]:
        return self.controls | {"data": self.data}

    def _model_settings(self, chosen: Settings) -> Settings:
        p = chosen["p"] if chosen["metric"] == "minkowski" else 2
        settings = {name: chosen[name] for name in ("metric", "weights", "standardize")}
        return settings | {"p": p, "ties": self._ties}

    def _drawn(self, scene: scenes.Scene, chosen: Settings, analyse: Callable[..., Analysis]) -> Settings:
        analysis = analyse(
            scene, self._top_k, chosen["shade"], chosen["edges"], **self._model_settings(chosen)
        )
        return {"analysis": analysis, "backdrop": analysis.backdrop, "scores": analysis.scores}

    def settings(self) -> Settings:
        """What the picture is drawn from. Every change passes through here, so here it is recorded."""
        editor = self._editor
        drawn = self._drawn(editor.scene, super().settings(), self._analyse)
        self._follow(editor.scene, drawn["analysis"].ks[-1])
        chosen = super().settings()
        self._record(State(editor.scene, editor.query, chosen))
        marked = {"query": editor.query, "selected": editor.selected, "trouble": self._shelf.trouble}
        return chosen | drawn | marked

    def settings_after(self, move: Move) -> Settings | None:
        """Most moves need an analysis of their own, which is made ahead only if it is quick."""
        settings, scene = self._settings_now | move.settings, self._editor.scene
        if self._painter.asks_for(move.name):
            return settings
        is_slow = max(len(scene.y), self.count.value) > _MOST_AHEAD or settings["metric"] in _SLOW_METRICS
        if is_slow or self.watched[move.name].disabled:
            return None
        if move.name == "data":
            if not move.is_near or settings["data"] not in scenes.BUILT_IN:
                return None
            scene = scenes.built_in(settings["data"], self.count.value, self.noise.value, scene.draw[2])
            settings |= {"query": scene.centre, "selected": None}
        drawn = self._drawn(scene, settings, Analysis)
        return settings | drawn | {"k": min(settings["k"], drawn["analysis"].ks[-1])}

    def _record(self, state: State) -> None:
        last = self._history.value or state
        slid = [name for name in ("k", "p") if state.settings[name] != last.settings[name]]
        sliding = slid if slid and (state.scene, state.query) == (last.scene, last.query) else None
        self._history.record(state, self._gesture or sliding)
        self._gesture = None
        self._undo.disabled, self._redo.disabled = not self._history.past, not self._history.future
        if not self._editor.dragging:
            self._shelf.keep(state.scene)

    def _follow(self, scene: scenes.Scene, largest_k: int) -> None:
        """Bring the controls in line with the scene."""
        self._following = True
        self.controls["k"].max = largest_k
        self.controls["p"].disabled = self.controls["metric"].value != "minkowski"
        sources = tuple(dict.fromkeys([*scenes.BUILT_IN, *self._offered, *self._shelf.names, *self._answers]))
        with self.data.hold_sync():  # New options select the first, whose picture the browser may have.
            if self.data.options != sources:
                self.data.options = sources
            self.data.value = scene.source
        classes = tuple((str(label), label) for label in scene.classes)
        if self.label.options != classes:
            self.label.options = classes
            self.label.index = 0
        simulated = scene.source in scenes.SIMULATED
        if simulated:
            self.count.value, self.noise.value, _ = scene.draw
        self.count.disabled = self.noise.disabled = self._fresh.disabled = not simulated
        self._following = False

    def _data_changed(self, change: Any) -> None:
        if not self._following:
            with self.changes():
                self._choose(self._editor.scene.draw[2])
                self._gesture = None if change.owner is self.data else change.owner
                self.refresh()

    def _choose(self, seed: int) -> None:
        name, editor = self.data.value, self._editor
        if name in self._answers:
            self._load(self._answers[name])
        elif name in scenes.BUILT_IN:
            scene = scenes.built_in(name, self.count.value, self.noise.value, seed)
            editor.show(scene, None if name == editor.scene.source else scene.centre)
        else:
            editor.show(self._offered.get(name) or self._shelf.take(name))

    def _load(self, state: State) -> None:
        self._editor.show(state.scene, state.query)
        self._gesture = object()  # a step of its own, even if it changes only k
        self.controls["k"].max = self._top_k
        for name, value in state.settings.items():
            self.controls[name].value = value

    def _respond(self, event: Event) -> None:
        editor, (plane, chart) = self._editor, self.axes
        if event.key == "z":
            return (self._redo if event.shift else self._undo).click()
        scene, before = editor.scene, (editor.query, editor.selected, editor.dragging)
        if event.kind == "key":
            editor.key(event, plane, self.label.value)
        elif event.ax is plane:
            editor.pointer(event, plane, self.tool.value, self.label.value)
        elif event.ax is chart:
            self.controls["k"].value = round(event.xy[0])
        if editor.scene is not scene:
            editor.scene = self._shelf.adopt(editor.scene)
        if editor.scene is not scene or before != (editor.query, editor.selected, editor.dragging):
            self._gesture = editor.gesture
            self.refresh()


def explorer(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    k: int = 5,
    metric: str = "euclidean",
    p: float = 2,
    weights: str = "uniform",
    standardize: bool = False,
    ties: str = "nearest",
    query: scenes.Place | None = None,
    data: str = "three blobs",
    shade: bool = False,
    edges: bool = False,
    mistakes: bool = False,
    answers: bool = False,
) -> Explorer:
    """Points to edit, their decision map, one vote and the leave-one-out curve, all in step.

    It opens on two columns `X` with labels `y`, or else on the data set named by `data`. `shade` shows the
    winner's share of the vote, `edges` the Voronoi cells, and `mistakes` the points that leave-one-out gets
    wrong. `answers` adds the answers to the notebook's challenges to the data menu.
    """
    KNNClassifier(k, metric, p, weights, standardize, ties).fit([[0]], [0])  # refuses bad settings
    metric = "minkowski" if p != 2 else metric
    query = None if query is None else Handle(query).value
    if X is not None and y is not None:
        scene = scenes.given(X, y, query)
    elif X is None and y is None:
        require("data", data, data in scenes.BUILT_IN, f"one of {list(scenes.BUILT_IN)}")
        scene = scenes.built_in(data)
    else:
        raise ValueError("Give the Explorer both X (two columns) and y (their labels), or neither.")
    return Explorer(
        scene,
        query or scene.centre,
        ties,
        answers,
        k=slider("k", k, 1, max(25, k), width=250),
        metric=menu("metric", metric, {name.capitalize(): name for name in METRICS}),
        weights=buttons("vote", weights, {"plain": "uniform", "weighted": "distance"}),
        standardize=tick("standardise", standardize),
        p=steps("Minkowski p", p, {f"{v:g}": v for v in sorted({1, 1.25, 1.5, 2, 3, 4, 8, np.inf, p})}, 240),
        shade=tick("shade by vote share", shade),
        edges=tick("Voronoi edges", edges),
        mistakes=tick("cross leave-one-out errors", mistakes),
    )
