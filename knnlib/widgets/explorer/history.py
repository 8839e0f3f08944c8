"""Everything that has been done in an Explorer, so that Undo can take back the last of it."""

from typing import Any, NamedTuple

import traitlets

from knnlib.widgets.explorer.scenes import Place, Scene


class State(NamedTuple):
    scene: Scene
    query: Place
    settings: dict[str, Any]


class History(traitlets.HasTraits):
    """The current state as `value`, with its past and, after an undo, its future."""

    value: Any = traitlets.Any()

    def __init__(self) -> None:
        super().__init__()
        self.past: list[State] = []
        self.future: list[State] = []
        self._gesture: object = None

    def record(self, state: State, gesture: object = None) -> None:
        """Move on to a state. Changes in a row with the same `gesture`, such as a drag, are undone as one."""
        if state == self.value:
            return
        if self.value and (gesture is None or gesture != self._gesture):
            self.past.append(self.value)
        self.future.clear()
        self.value, self._gesture = state, gesture

    def undo(self) -> State:
        return self._travel(self.past, self.future)

    def redo(self) -> State:
        return self._travel(self.future, self.past)

    def _travel(self, source: list[State], destination: list[State]) -> State:
        if source:
            destination.append(self.value)
            self.value, self._gesture = source.pop(), None
        return self.value
