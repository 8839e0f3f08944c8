"""The pages that show a finished study."""

import re
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd

from knnlib.explanation import tagged
from knnlib.plots import results
from knnlib.plots.figures import image_file, new_canvas
from knnlib.plots.theme import theme
from knnlib.study import Study
from knnlib.tables import write_csv
from knnlib.tables.columns import FEW_VALUES
from knnlib.tables.spelling import as_text
from knnlib.tables.wording import Advice, count, figure
from knnlib.widgets import lifetime
from knnlib.widgets.controls import menu, row
from knnlib.widgets.explorer.app import explorer
from knnlib.widgets.own_data.inputs import FileChooser
from knnlib.widgets.saving import saver

MOST_FIELDS = 100
PICTURE_WIDTH = 560


class Words(ipywidgets.HTML):
    """A place for text, which stays text whatever it holds."""

    def __init__(self, text: object = "", tag: str = "p") -> None:
        super().__init__()
        self.add_class("knn-text")
        self.say(text, tag=tag)

    def say(self, *sentences: object, tag: str = "p") -> None:
        """Show one sentence to a line. Advice names the controls, and no Python arguments."""
        lines = [each.on_screen if isinstance(each, Advice) else str(each) for each in sentences]
        self.value = tagged(tag, ["\n".join(lines)])

    def attempt(self, action: Callable, *arguments: object) -> None:
        """Do something, and show its complaint if it has one."""
        try:
            action(*arguments)
        except Exception as error:  # A callback's error would reach only JupyterLab's hidden log.
            self.say(complaint(error))
            self.value = f'<div role="alert">{self.value}</div>'


def complaint(error: Exception) -> str:
    """What to tell the user about an error."""
    if error.args and isinstance(error.args[0], Advice):
        return error.args[0].on_screen
    if isinstance(error, ValueError | OSError):
        return str(error)
    return f"That did not work ({type(error).__name__}: {error})."


def replace(box: Any, *children: Any) -> None:
    """Give a box new children, and free the old ones."""
    old, box.children = box.children, children
    for child in old:
        lifetime.close(child)


def result_picture(study: Study) -> tuple[bytes, str, int]:
    """The test rows' confusion matrix or residuals: a PNG, its description and its width."""
    with theme():
        canvas = new_canvas((PICTURE_WIDTH, 340), density=1.5)
        ax = canvas.figure.subplots()
        if study.table.task == "classes":
            results.confusion(ax, study.truth, study.predicted)
        else:
            results.residuals(ax, study.truth, study.predicted, study.table.target)
        ax.set_title(f"{ax.get_title()} of the {len(study.test):,} test rows")
        canvas.draw()
    return image_file(canvas), f"{ax.get_title()}. {study.sentences[0]}", PICTURE_WIDTH


def result(study: Study) -> Any:
    """The score in words, above its picture."""
    png, alt, width = result_picture(study)
    alt = escape(alt).replace("$", "&#36;")
    picture = ipywidgets.HTML(
        f'<img src="data:image/png;base64,{b64encode(png).decode()}" alt="{alt}" width="{width}">'
    )
    words = Words()
    words.say(study.table, *study.sentences)
    if study.table.task == "classes" and len(study.recall) >= results.MOST_CLASSES:
        recall = Words(
            "\n".join(["Recall", *(f"{share:.0%}  {name}" for name, share in study.recall.items())])
        )
        picture = ipywidgets.HBox([picture, recall.add_class("knn-pane")])
    return ipywidgets.VBox([words, picture])


def _plottable(study: Study) -> pd.DataFrame:
    """The table's columns as numbers. Features with many values come first, the most useful at the front."""
    table, source = study.table, study.table.source
    others = [
        name
        for name in table.report.columns
        if source.columns[name].numeric and name not in source.objections
    ]
    categories = [name for name, values in table.categories.items() if values]
    frame = pd.get_dummies(table.X, prefix_sep=" = ", columns=categories, dtype=float)
    frame = frame.join(pd.DataFrame({name: source.columns[name].numbers[table.kept] for name in others}))
    variety = frame.nunique()
    return frame[
        sorted(
            frame,
            key=lambda name: (variety[name] <= 2, variety[name] <= FEW_VALUES, -study.stretch.get(name, 0)),
        )
    ]


def two_columns(study: Study) -> Any:
    """Any two numeric columns in the Explorer. The test rows stay out of sight."""
    table, rows = study.table, study.choosing
    frame = _plottable(study).iloc[rows].set_axis(table.lines[rows])
    if frame.shape[1] < 2:
        raise ValueError("The Explorer needs two columns, and this table has one.")
    labels, about = study.choosing_y, "Training rows only."
    if table.task == "numbers":
        low, high = np.quantile(labels, [1 / 3, 2 / 3])
        bands = np.array([f"up to {figure(low)}", "middle third", f"over {figure(high)}"])
        labels, about = (
            bands[np.digitize(labels, [low, high], right=True)],
            "Training rows; target in thirds.",
        )
    classes, codes = np.unique(labels, return_inverse=True)
    if len(set(names := results.short_names(classes))) == len(classes):
        labels = np.array(names, dtype=object)[codes]
    across, up = menu("across", frame.columns[0], frame.columns), menu("up", frame.columns[1], frame.columns)
    words, holder = Words(), ipywidgets.VBox()

    def show() -> None:
        replace(holder)
        if across.value == up.value:
            raise ValueError("Choose two different columns.")
        X, model = frame[[across.value, up.value]], study.model
        whole = X.notna().all(axis=1).to_numpy()
        settings: Any = {"k": model.k, "metric": model.metric, "weights": model.weights, "standardize": True}
        replace(holder, explorer(X[whole], labels[whole], **settings))
        words.say(
            about if whole.all() else f"{about} {count((~whole).sum(), 'row')} with missing values left out."
        )

    for control in (across, up):
        control.layout.max_width = "280px"
        control.observe(lambda _change: words.attempt(show), "value")
    words.attempt(show)
    return ipywidgets.VBox([row(across, up, words), holder])


def new_row(study: Study) -> Any:
    """A field for each feature, beside the prediction and its neighbours."""
    table, answer = study.table, Words().add_class("knn-pane")
    fields: dict[str, Any] = {}
    if len(table.features) > MOST_FIELDS:
        raise ValueError(f"This page holds {MOST_FIELDS} features. For more, use the page 'Second file'.")

    def show() -> None:
        explanation = study.explain({name: field.value for name, field in fields.items()})
        prediction = explanation.prediction if table.task == "classes" else figure(explanation.prediction)
        answer.value = tagged("b", [f"Prediction: {prediction}"]) + explanation._repr_html_()

    for name, categories in table.categories.items():
        look = {"description": tagged("span", [name]), "description_allow_html": True, "tooltip": name}
        look |= {"style": {"description_width": "170px"}, "layout": {"width": "300px"}}
        if categories:
            fields[name] = ipywidgets.Dropdown(options=categories, **look)
        else:  # A number field of the browser's would drop the comma of 2,5.
            usual = table.X[name].iloc[study.train].median()
            text = "" if pd.isna(usual) else as_text(float(f"{usual:.8g}"))
            fields[name] = ipywidgets.Text(text, placeholder="unknown", continuous_update=False, **look)
        fields[name].observe(lambda _change: answer.attempt(show), "value")
    answer.attempt(show)
    form = ipywidgets.VBox(list(fields.values()), layout={"flex": "0 0 325px"}).add_class("knn-pane")
    about = Words(
        "Type a new row, then Enter. A field may stay empty. Neighbours go by their lines in the file."
    )
    return ipywidgets.VBox([about, ipywidgets.HBox([form, answer])])


def _preview(frame: pd.DataFrame) -> str:
    """The first rows as HTML, with the prediction and the problem in front."""
    first = frame.iloc[:50, [-2, -1, *range(min(8, frame.shape[1] - 2))]]
    first.isetitem(0, [figure(cell) if isinstance(cell, float) else cell for cell in first.iloc[:, 0]])
    texts = first.astype(object).where(first.notna(), "").map(lambda cell: results.short(cell, 40))
    html = texts.rename_axis(index=None, columns="line").to_html(border=0)
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html)  # where MathJax cannot pair them


def second_file(study: Study) -> Any:
    """Predictions for every row of another file, and a button to save them."""
    words, holder = (
        Words("Columns are matched by name. The file need not have the target."),
        ipywidgets.VBox(),
    )

    def read() -> None:
        frame = study.predict(chooser.name, **chooser.options)
        done = frame.iloc[:, -2].notna().sum()
        words.say(f"Predicted {done:,} of {count(len(frame), 'row')}.", *frame.attrs["notes"])
        preview = Words().add_class("knn-pane")
        preview.value, preview.layout.flex = _preview(frame), "none"
        replace(holder, saver("Save as CSV", "predictions.csv", partial(write_csv, frame)), preview)

    chooser = FileChooser(read, words.attempt, "", "a path, then Enter")
    return ipywidgets.VBox([chooser, words, holder])
