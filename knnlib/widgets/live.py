"""The one mechanism behind every widget: controls, and a picture that follows them."""

import inspect
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets
from matplotlib.axes import Axes

from knnlib.plots.figures import Size, bundle
from knnlib.widgets import lifetime
from knnlib.widgets.controls import ARROWS, Event, Handle, inside, row
from knnlib.widgets.painter import Painter
from knnlib.widgets.screen import Screen

Frame = Callable[..., str]

_WORK_SECONDS = 0.012  # of work at rest, before listening to the controls again
_log = logging.getLogger("knnlib.widgets")
_log.addHandler(logging.NullHandler())


def _asked_for(function: Callable, settings: dict[str, Any]) -> dict[str, Any]:
    return {name: settings[name] for name in inspect.signature(function).parameters if name in settings}


class Live(ipywidgets.VBox):
    """A figure that follows its controls.

    `stage(figure, ...)` draws what stands still and returns `frame(...)`, which draws the rest and returns a
    sentence stating the result. Each is called with the values of the controls that its parameters name, and
    again when one of those changes. The first control is the main one.

    `on_input` receives the pointer's events and those of `keys`; `help` tells a screen reader what they do.
    """

    def __init__(
        self,
        stage: Callable[..., Frame],
        controls: dict[str, Any],
        size: Size = (860, 400),
        *,
        on_input: Callable[[Event], None] | None = None,
        keys: Iterable[str] = ARROWS,
        help: str = "",
    ) -> None:
        self.controls, self.size, self.caption = controls, size, ""
        self._stage, self._on_input = stage, on_input
        self._staged_with: dict[str, Any] | None = None
        self._density = 1.0
        self._depth, self._stale = 0, False
        self._pressed_on: int | None = None
        self._handles = [control for control in controls.values() if isinstance(control, Handle)]
        if self._handles and not help:
            help = "Drag in the picture, or press the arrow keys, to move the query."
        self._compose()
        self.screen = Screen(size=size, help=help, keys_used=list(keys))
        self._show(hurry=False)
        shown = [control for control in controls.values() if isinstance(control, ipywidgets.Widget)]
        self.bar = row(*shown)
        super().__init__([self.bar, self.screen])
        self.add_class("knn-live")
        self.screen.on_msg(lambda _screen, message, _buffers: self.receive(message))
        for control in controls.values():
            control.observe(lambda _change: self.refresh(), "value")
        lifetime.register(self)

    @property
    def axes(self) -> list[Axes]:
        return self._painter.figure.axes

    def png(self) -> bytes:
        """The picture as it stands, exact, as the contents of a PNG file."""
        return self._painter.paint(hurry=False)

    @property
    def alt(self) -> str:
        """What the picture shows now, in words."""
        return f"{self._painter.title} {self.caption}".strip()

    @contextmanager
    def changes(self) -> Iterator[None]:
        """Draw once for all that happens in the block, and show any error in place of the sentence."""
        self._depth += 1
        try:
            yield
            if self._depth == 1 and self._stale:
                self._compose()
                self._show(hurry=True)
                self._stale = False
        except Exception as error:
            if self._depth > 1:
                raise
            _log.exception("A widget failed")
            self.caption = f"That did not work. {type(error).__name__}: {error}"
            self.screen.frame = self.screen.frame | {"caption": self.caption, "failed": True}
            self._work: Iterator[None] = iter(())
        finally:
            self._depth -= 1

    def refresh(self, *, restage: bool = False) -> None:
        """Draw a new frame, after a change that no control holds; with `restage`, the still parts too."""
        with self.changes():
            self._stale = True
            if restage:
                self._staged_with = None

    def button(self, description: str, action: Callable[[], object], tooltip: str = "") -> Any:
        """A button that calls `action` and redraws. Add it to `bar.children`, or to a layout of your own."""

        def clicked(_button: object) -> None:
            with self.changes():
                action()
                self.refresh()

        button = ipywidgets.Button(description=description, tooltip=tooltip, layout={"width": "auto"})
        button.on_click(clicked)
        return button

    def receive(self, message: dict[str, Any]) -> None:
        """Act on one message from the browser, which sends no other until it is answered."""
        answer = {}
        with self.changes():
            if message["kind"] == "rest":
                answer["more"] = self.rest(message["density"])
            else:
                event = self._event(message)
                for handle in self._handles:
                    handle.follow(event, self.axes)
                if self._on_input:
                    self._on_input(event)
        self.screen.send(answer)

    def _event(self, message: dict[str, Any]) -> Event:
        if message["kind"] == "key":
            return Event("key", key=message["key"], shift=message["shift"])
        figure = self._painter.figure
        pixel = figure.transFigure.transform(message["at"])
        if message["kind"] == "down":
            self._pressed_on = next((i for i, ax in enumerate(self.axes) if ax.bbox.contains(*pixel)), None)
        if self._pressed_on is None:
            return Event(message["kind"])
        ax = self.axes[self._pressed_on]
        xy = inside(ax, ax.transData.inverted().transform(pixel))
        return Event(message["kind"], ax, xy, message["reach"] * figure.bbox.width)

    def settings(self) -> dict[str, Any]:
        """The values that `stage` and `frame` may ask for by name."""
        return {name: control.value for name, control in self.controls.items()}

    def _compose(self) -> None:
        settings = self.settings()
        values = _asked_for(self._stage, settings)
        if values != self._staged_with:
            self._painter = Painter(partial(self._stage, **values), self.size, self._density)
            self._staged_with = values
        self.caption = self._painter.compose(_asked_for(self._painter.frame, settings))

    def _show(self, *, hurry: bool) -> None:
        image = self._painter.paint(hurry=hurry)
        words = {"title": self._painter.title, "caption": self.caption, "failed": False}
        self.screen.frame = {"image": image, "sharp": not hurry} | words
        self._work = self._sharpen() if hurry else self._prepare()

    def _sharpen(self) -> Iterator[None]:
        for artist in self._painter.maps:
            yield from artist.sharpen()
        self._show(hurry=False)
        yield

    def _prepare(self) -> Iterator[None]:
        for artist in self._painter.maps:
            yield from artist.maps.prepare()

    def rest(self, density: float) -> bool:
        """Use a pause to sharpen the picture and get ready for the next move. Is there more to do?"""
        density = min(max(round(density, 2), 1), 3)
        if density != self._density and not self._stale:
            self._density = density
            self._painter.set_density(density)
            self._show(hurry=True)
        until = time.perf_counter() + _WORK_SECONDS
        while time.perf_counter() < until:
            if next(self._work, "done") == "done":
                return False
        return True

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # The PNG is for readers without a kernel.
        data, metadata = bundle(self.png(), self.alt, self.size[0])
        return super()._repr_mimebundle_(**options) | data, metadata

    def __repr__(self) -> str:
        return "<live picture>"
