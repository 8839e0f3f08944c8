"""The one mechanism behind every widget: controls, and a picture that follows them."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import ipywidgets
from matplotlib.axes import Axes

from knnlib.plots.figures import Size, bundle
from knnlib.search.screening import one_blas_thread
from knnlib.widgets import lifetime
from knnlib.widgets.controls import row, slider_position, slider_values
from knnlib.widgets.painter import Painter, Settings, asked_for
from knnlib.widgets.pointer import ARROWS, Event, Handle, Pointer
from knnlib.widgets.screen import Screen

Frame = Callable[..., "str | Frame"]

_WORK_SECONDS = 0.012  # of work in a pause, before listening to the controls again
_AHEAD = 25  # frames of a slider that are sent before they are asked for
_log = logging.getLogger("knnlib.widgets")
_log.addHandler(logging.NullHandler())


class Live(ipywidgets.VBox):
    """A figure that follows its controls.

    `stage(figure, ...)` draws what stands still and returns `frame(...)`, which draws the rest and returns a
    sentence stating the result (or a further such function). Each is called with the values of the controls
    that its parameters name, and again when one of those changes. The first control is the `main` one. Frames
    are drawn ahead for that slider, or the one moved last, so a frame must do nothing but draw.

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
        self.controls, self.size = controls, size
        self.main = next(iter(controls.values()))
        self._slider = next((name for name, control in controls.items() if slider_values(control)), None)
        self._stage, self._on_input, self._pointer = stage, on_input, Pointer()
        self._density, self._depth, self._stale, self._restage = 1.0, 0, False, True
        self._epoch = 0  # counts the changes that spoil the frames drawn ahead
        self._sent_ahead: set[tuple[int, int]] = set()
        self._outbox: list[dict[str, Any]] = []
        self._handles = [control for control in controls.values() if isinstance(control, Handle)]
        if self._handles and not help:
            help = "Drag in the picture, or press the arrow keys, to move the query."
        self._compose()
        self.screen = Screen(size=size, help=help, keys_used=list(keys))
        self._show(hurry=False)
        self.bar = row(*(control for control in controls.values() if isinstance(control, ipywidgets.Widget)))
        super().__init__([self.bar, self.screen])
        self.add_class("knn-live")
        self.screen.on_msg(lambda _screen, message, _buffers: self.receive(message))
        for name, control in controls.items():
            control.observe(partial(self._control_changed, name), "value")
        lifetime.register(self)

    @property
    def axes(self) -> list[Axes]:
        return self._painter.figure.axes

    @property
    def alt(self) -> str:
        """What the picture shows now, in words."""
        return f"{self._painter.title} {self.caption}".strip()

    def png(self) -> bytes:
        """The picture as it stands, exact, as the contents of a PNG file."""
        return self._painter.paint(hurry=False)

    def settings(self) -> Settings:
        """The values that `stage` and `frame` may ask for by name."""
        return {name: control.value for name, control in self.controls.items()}

    @contextmanager
    def changes(self) -> Iterator[None]:
        """Draw once for all that happens in the block, and show any error in place of the sentence."""
        self._depth += 1
        try:
            with one_blas_thread():  # leaves the other cores to the browser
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
            self._epoch += 1
            self._work: Iterator[None] = iter(())
            self.screen.frame = self.screen.frame | {
                "caption": self.caption,
                "failed": True,
                "epoch": self._epoch,
            }
        finally:
            self._depth -= 1

    def refresh(self, *, restage: bool = False) -> None:
        """Draw a new frame, after a change that no control holds; with `restage`, the still parts too."""
        with self.changes():
            self._epoch += 1
            self._stale, self._restage = True, self._restage or restage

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
        """Act on one message from the browser, and answer it: the browser holds back moves until then."""
        answer: dict[str, Any] = {}
        try:
            with self.changes():
                if message["kind"] == "rest":
                    answer["more"] = not self._stale and self.rest(message["density"])
                    return
                event = self._pointer.event(message, self._painter.figure)
                for handle in self._handles:
                    handle.follow(event, self.axes)
                if self._on_input:
                    self._on_input(event)
        finally:
            frames, self._outbox = self._outbox, []
            images = [frame.pop("image") for frame in frames]
            self.screen.send(answer | {"frames": frames}, images)

    def rest(self, density: float = 1) -> bool:
        """Use a pause to sharpen the picture and get ready for the next move. Is there more to do?"""
        density = min(max(round(density, 2), 1), 3)
        if density != self._density:
            self._density, self._epoch = density, self._epoch + 1
            self._painter.set_density(density)
            self._work = self._sharpen()
        until = time.perf_counter() + _WORK_SECONDS
        while time.perf_counter() < until:
            if next(self._work, "done") == "done":
                return False
        return True

    def _control_changed(self, name: str, change: Any) -> None:
        with self.changes():
            self._stale = True
            if name != self._slider:
                self._epoch += 1
                self._slider = name if slider_values(change.owner) else self._slider

    def _compose(self) -> None:
        settings = self.settings()
        if self._restage or asked_for(self._stage, settings) != self._painter.staged_with:
            self._painter: Painter = Painter(self._stage, settings, self.size, self._density)
            self._restage = False
        self.caption = self._painter.compose(settings)

    def _frame(self, caption: str, *, hurry: bool, position: int | None = None) -> dict[str, Any]:
        frame = {"image": self._painter.paint(hurry=hurry), "sharp": not hurry, "epoch": self._epoch}
        if self._slider:
            slider = self.controls[self._slider]
            frame |= {
                "slider": slider.model_id,
                "position": slider_position(slider) if position is None else position,
            }
        return frame | {"title": self._painter.title, "caption": caption}

    def _show(self, *, hurry: bool) -> None:
        self.screen.frame = self._frame(self.caption, hurry=hurry)
        self._work = self._sharpen() if hurry else self._prepare()

    def _sharpen(self) -> Iterator[None]:
        for artist in self._painter.maps:
            yield from artist.sharpen()
        self._show(hurry=False)
        yield

    def _prepare(self) -> Iterator[None]:
        """Work out the maps for every k, then draw the frames on either side of the slider's handle."""
        for artist in self._painter.maps:
            yield from artist.maps.prepare()
        if not self._slider or self._slider in self._painter.staged_with:
            return
        slider, settings = self.controls[self._slider], self.settings()
        values, here = slider_values(slider), slider_position(slider)
        self._sent_ahead = {sent for sent in self._sent_ahead if sent[0] == self._epoch}
        for position in sorted(range(len(values)), key=lambda other: abs(other - here))[:_AHEAD]:
            if (self._epoch, position) not in self._sent_ahead:
                with suppress(Exception):  # shown if and when the slider gets there
                    caption = self._painter.compose(settings | {self._slider: values[position]})
                    for artist in self._painter.maps:
                        list(artist.maps.prepare())
                    self._outbox.append(self._frame(caption, hurry=True, position=position))
                self._sent_ahead.add((self._epoch, position))
                self._painter.compose(settings)
                yield

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # The PNG is for readers without a kernel.
        data, metadata = bundle(self.png(), self.alt, self.size[0])
        return super()._repr_mimebundle_(**options) | data, metadata

    def __repr__(self) -> str:
        return "<live picture>"
