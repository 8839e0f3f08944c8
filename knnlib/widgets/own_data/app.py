"""The user's own file, from reading it to the code that repeats its study."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets

from knnlib.study import Study, run_study
from knnlib.tables import PENGUINS, Source, Table, read_source
from knnlib.tables.columns import column_named
from knnlib.tables.wording import Advice
from knnlib.widgets import lifetime
from knnlib.widgets.controls import buttons, menu, row, tick
from knnlib.widgets.own_data import pages
from knnlib.widgets.own_data.choice import choice_of_k
from knnlib.widgets.own_data.inputs import FileChooser, Ticks
from knnlib.widgets.own_data.pages import Words, complaint, replace
from knnlib.widgets.screen import saved_picture

_NOT_RUN = "There is no study of these choices yet. Press 'Run the study' on the Data page."
_PAGES: dict[str, Callable[[Study], Any]] = {
    "Result": pages.result,
    "Choice of k": choice_of_k,
    "Explorer": pages.two_columns,
    "New row": pages.new_row,
    "Second file": pages.second_file,
    "Code": lambda study: Words(study.code, "pre"),
}


class OwnData(ipywidgets.Tab):
    """Pages that follow one file. `table` and `study` belong to the choices on show, or are None."""

    selected_index: int

    def __init__(self, path: str, target: str | None) -> None:
        self.source: Source | None = None
        self.table: Table | None = None
        self.study: Study | None = None
        self._wanted, self._quiet = target, False
        self._scored: dict[tuple[Path | None, str], set[str]] = {}
        self._choices: dict[tuple[str, ...], tuple[str, Any, Any]] = {}  # target, task and ticks, by header
        self.report = Words().add_class("knn-pane")
        self.file = FileChooser(self._read, self.report.attempt, path, "penguins; or type a path, then Enter")
        self.target = menu("target", None, [None])
        self.task = buttons("holds", "classes", ["classes", "numbers"])
        self.exact = tick("exact labels")
        self.balance = tick("balance classes")
        self.features = Ticks().add_class("knn-pane")
        self.run = ipywidgets.Button(description="Run the study", button_style="primary", disabled=True)
        self.bar = ipywidgets.FloatProgress(max=1, style={"description_width": "initial"})
        self.target.layout.max_width, self.bar.layout.width = "230px", "600px"
        choices = row(self.target, self.task, self.exact, self.balance, self.run)
        data = ipywidgets.VBox([self.file, choices, ipywidgets.HBox([self.features, self.report]), self.bar])
        super().__init__([data, *(ipywidgets.VBox() for _ in _PAGES)], titles=["Data", *_PAGES])
        self.add_class("knn-own")
        self.target.observe(lambda _change: self._quiet or self.report.attempt(self._guess), "value")
        for control in (self.task, self.exact, self.balance, self.features):
            control.observe(lambda _change: self._quiet or self.report.attempt(self._choose), "value")
        self.run.on_click(lambda _button: self.report.attempt(self._run))
        self.observe(lambda _change: self._fill_page(), "selected_index")
        self.report.attempt(self._read)
        if not path and self.table:
            self.report.attempt(self._run)
            self.selected_index = 0
        lifetime.register(self)

    @property
    def code(self) -> str:
        """Python that repeats the study on show."""
        return self.study.code if self.study else f"# {_NOT_RUN}"

    def _progress(self, share: float, doing: str) -> None:
        self.bar.value, self.bar.description = share, doing
        self.bar.layout.visibility = "hidden" if share == 1 else None

    def _forget(self) -> None:
        self.table = self.study = None
        self.run.disabled = True
        for page in self.children[1:]:
            replace(page)

    def _set(self, control: Any, **values: Any) -> None:
        """Change a control without taking that for the user's doing."""
        self._quiet = True
        for name, value in values.items():
            setattr(control, name, value)
        self._quiet = False

    def _read(self) -> None:
        """Take up the file that is named. If it cannot be read, all that was there before stays."""
        try:
            source = read_source(self.file.name or PENGUINS, **self.file.options, progress=self._progress)
            if len(source.columns) < 2:
                Table(source)  # which says what is wrong
        except Exception as error:
            if error.args and isinstance(error.args[0], Advice):
                self.file.unfold()
            kept = f"\nStill in use: {self.table}" if self.table else ""
            raise ValueError(complaint(error) + kept) from error
        finally:
            self._progress(1, "")
        self.source, names = source, list(source.columns)
        wanted, self._wanted = self._wanted, None
        usual = source.last if self.file.name else "Species"
        target, task, ticked = self._choices.get(tuple(names), (usual, None, None))
        self._set(self.target, options=names, value=target if target in names else source.last)
        try:
            self._set(self.target, value=column_named(wanted or self.target.value, names))
        finally:
            self._guess(task, ticked)

    def _guess(self, task: str | None = None, ticked: list[str] | None = None) -> None:
        """Set the task and the ticks for the chosen target, by guessing unless they are given."""
        if self.source:
            target, against = self.target.value, self.source.objections_for(self.target.value)
            remarks = {
                name: "" if each.numeric else "categories" for name, each in self.source.columns.items()
            }
            choices = [
                (name, str(against.get(name, remark))) for name, remark in remarks.items() if name != target
            ]
            guess = [name for name, _ in choices if name not in against]
            self._set(self.features, choices=choices, value=ticked or guess)
            self._set(self.task, value=task or self.source.guess_task(target))
            self._choose(guessed=ticked is None)

    def _choose(self, guessed: bool = False) -> None:
        self._forget()
        self.balance.disabled = self.task.value == "numbers"
        if self.source:
            target, task, ticked = self.target.value, self.task.value, self.features.value
            choices = (target, None, None) if guessed else (target, task, ticked)
            self._choices[tuple(self.source.columns)] = choices
            self.table = Table(self.source, target, None if guessed else ticked, task, self.exact.value)
            self.report.say(*self.table.report.sentences)
            self.run.disabled = False

    def _run(self) -> None:
        if self.table and not self.study:
            measure = "balanced accuracy" if self.balance.value and not self.balance.disabled else None
            try:
                self.study = run_study(self.table, progress=self._progress, measure=measure)
            finally:
                self._progress(1, "")
            self._scored.setdefault((self.table.source.path, self.table.target), set()).add(self.study.code)
            for page in self.children[1:]:
                replace(page)
        self.selected_index = 1

    def _fill_page(self) -> None:
        """Build the open page, if this is the first look at it."""
        page = self.children[self.selected_index or 0]
        if page.children:
            return
        words, study = Words("" if self.study else _NOT_RUN), self.study
        page.children = [words]
        if study:
            build = _PAGES[self.titles[self.selected_index]]
            looks = len(self._scored[study.table.source.path, study.table.target])
            if build is pages.result and looks > 1:
                words.say(
                    f"This is attempt {looks} at this target. The best of several scores is optimistic."
                )
            words.attempt(lambda: setattr(page, "children", [build(study), words]))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # The picture is for readers without a kernel.
        data, metadata = saved_picture(*pages.result_picture(self.study)) if self.study else ({}, {})
        return super()._repr_mimebundle_(**options) | data, metadata

    def __repr__(self) -> str:
        return "<your own data>"


def own_data(path: str | Path = "", target: str | None = None) -> OwnData:
    """Read a file, study it and predict new rows. Without a path it opens on the penguins."""
    return OwnData(str(path), target)
