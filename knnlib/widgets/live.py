"""The one mechanism behind every widget: controls, and a picture that follows them."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from operator import ne
from typing import Any

import ipywidgets
import traitlets
from matplotlib.axes import Axes

from knnlib.plots.figures import Size
from knnlib.search.threads import one_blas_thread
from knnlib.widgets import lifetime, moves
from knnlib.widgets.controls import choices, row, slider_values
from knnlib.widgets.moves import Move, Positions
from knnlib.widgets.painter import Painter, Settings
from knnlib.widgets.pointer import ARROWS, Event, Handle, Pointer
from knnlib.widgets.screen import Screen, missing_anywidget_notice, saved_picture

Frame = Callable[..., "str | Frame"]

_WORK_SECONDS = 0.012  # of work in a pause, before listening to the controls again
_SLOW_SECONDS = 1  # a figure that takes longer would hold up the controls if it were made ahead
_MOST_PAINTERS = 10
_log = logging.getLogger("knnlib.widgets")
_log.addHandler(logging.NullHandler())


class Live(ipywidgets.VBox):
    """A figure that follows its controls.

    `stage(figure, ...)` draws what stands still and returns `frame(...)`, which draws the rest and returns a
    sentence stating the result (or a further such function). Each is called with the values of the controls
    that its parameters name, and again when one of those changes. The first control is the `main` one. In
    pauses they are also called for the values one move away, so they must do nothing but draw.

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
        self._density, self._depth, self._stale, self._slow = 1.0, 0, False, False
        self._painters: list[Painter] = []  # the one used last comes first
        self._epoch = 0  # counts the changes that spoil the frames drawn ahead
        self._sent_ahead: set[Positions] = set()
        self._outbox: list[dict[str, Any]] = []
        self._handles = [control for control in controls.values() if isinstance(control, Handle)]
        if self._handles and not help:
            help = "Drag in the picture, or press the arrow keys, to move the query."
        self._compose()
        ids = [control.model_id for control in moves.listed(self.watched)]
        self.screen = Screen(size=size, help=help, keys_used=list(keys), control_ids=ids)
        self._notice = missing_anywidget_notice()
        self._show(hurry=False)
        self.bar = row(*(control for control in controls.values() if isinstance(control, ipywidgets.Widget)))
        super().__init__([self.bar, self.screen])
        self.add_class("knn-live")
        self.screen.on_msg(lambda _screen, message, _buffers: self.receive(message))
        for name, control in controls.items():
            control.observe(partial(self._control_changed, name), "value")
        lifetime.register(self)

    @traitlets.validate("children")
    def _end_with_notice(self, proposal: Any) -> tuple:
        return (*(child for child in proposal.value if child is not self._notice), self._notice)

    @property
    def axes(self) -> list[Axes]:
        return self._painter.figure.axes

    @property
    def watched(self) -> dict[str, Any]:
        """The controls whose moves are drawn ahead."""
        return self.controls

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

    def settings_after(self, move: Move) -> Settings | None:
        """What `settings` would give after a move; None if that move is not to be drawn ahead."""
        return self._settings_now | move.settings if self._painter.asks_for(move.name) else None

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
            self._spoil()
            self._work: Iterator[None] = iter(())
            failure = {"caption": self.caption, "failed": True, "epoch": self._epoch}
            self.screen.frame = self.screen.frame | failure
        finally:
            self._depth -= 1

    def refresh(self, *, restage: bool = False) -> None:
        """Draw a new frame, after a change that no control holds; with `restage`, the still parts too."""
        with self.changes():
            self._spoil()
            self._stale = True
            if restage:
                self._painters.clear()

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
                    answer["more"] = not self._stale and self.rest(message.get("density"))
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

    def rest(self, density: float | None = None) -> bool:
        """Use a pause to sharpen the picture and get ready for the next move. Is there more to do?"""
        density = min(max(round(density or self._density, 2), 1), 3)
        if density != self._density:
            self._density = density
            self._spoil()
            for painter in self._painters:
                painter.set_density(density)
            self._work = self._sharpen()
        until = time.perf_counter() + _WORK_SECONDS
        while time.perf_counter() < until:
            if next(self._work, "done") == "done":
                return False
        return True

    def _spoil(self) -> None:
        self._epoch += 1
        self._sent_ahead.clear()

    def _control_changed(self, name: str, change: Any) -> None:
        with self.changes():
            self._stale = True
            if slider_values(change.owner):
                self._slider = name
            elif not choices(change.owner):
                self._spoil()

    def _painter_for(self, settings: Settings, other_than: Painter | None = None) -> Painter:
        """The figure that has most of its layers ready for these settings, or else a new one."""
        spare = [painter for painter in self._painters if painter is not other_than]
        painter = max(spare, key=lambda painter: painter.layers_kept(settings), default=None)
        if painter is None or not painter.layers_kept(settings):
            painter = Painter(self._stage, settings, self.size, self._density)
            self._painters[_MOST_PAINTERS - 1 :] = [painter]
        return painter

    def _compose(self) -> None:
        start = time.thread_time()
        self._settings_now = settings = self.settings()
        self._painter: Painter = self._painter_for(settings)
        self._painters.sort(key=lambda painter: painter is not self._painter)
        self.caption = self._painter.compose(settings)
        self._slow |= time.thread_time() - start > _SLOW_SECONDS

    def _frame(self, painter: Painter, caption: str, positions: Positions, *, hurry: bool) -> dict[str, Any]:
        picture = {"image": painter.paint(hurry=hurry), "sharp": not hurry, "title": painter.title}
        return picture | {"caption": caption, "positions": positions, "epoch": self._epoch}

    def _show(self, *, hurry: bool) -> None:
        now = moves.positions(self.watched)
        self.screen.frame = self._frame(self._painter, self.caption, now, hurry=hurry)
        # The browser, too, now forgets the frames that are more than one move away.
        self._sent_ahead = {sent for sent in self._sent_ahead if sum(map(ne, sent, now)) <= 1}
        self._work = self._sharpen() if hurry else self._prepare()

    def _sharpen(self) -> Iterator[None]:
        for artist in self._painter.maps:
            yield from artist.sharpen()
        self._show(hurry=False)
        yield

    def _prepare(self) -> Iterator[None]:
        """Work out the maps for every k, then draw the frames that are one move away."""
        for artist in self._painter.maps:
            yield from artist.maps.prepare()
        for move in moves.likely(self.watched, self._slider):
            if move.positions not in self._sent_ahead:
                with suppress(Exception):  # shown if and when the control gets there
                    if settings := self.settings_after(move):
                        self._sent_ahead.add(move.positions)
                        yield from self._draw_ahead(move, settings)
                yield

    def _draw_ahead(self, move: Move, settings: Settings) -> Iterator[None]:
        now, painter, in_use = self._settings_now, self._painter, move.name == self._slider
        # Only the slider in use may disturb the middle layers on screen, which can be costly to make again.
        if painter.layers_kept(settings) < (1 if in_use else painter.layers_kept(now)):
            if self._slow or not move.is_near:
                return
            painter = self._painter_for(settings, other_than=painter)
            yield
        try:
            caption = painter.compose(settings)
            for artist in painter.maps if in_use else ():
                list(artist.maps.prepare())
            self._outbox.append(self._frame(painter, caption, move.positions, hurry=True))
        finally:
            self._painter.compose(now)

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png = self.screen.frame["image"] if self.screen.frame["sharp"] else self.png()
        data, metadata = saved_picture(png, self.alt, self.size[0])
        return super()._repr_mimebundle_(**options) | data, metadata

    def __repr__(self) -> str:
        return "<live picture>"
