"""Marking a scikit-learn model by how it is put together. Nothing is fitted, and steps may have any names."""

from typing import Any

from sklearn.base import BaseEstimator, is_classifier
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import GridSearchCV, ParameterGrid, check_cv
from sklearn.pipeline import Pipeline

from knnlib.exercises.definitions import Model
from knnlib.exercises.feedback import UNFINISHED, Fault
from knnlib.exercises.values import plain, show

# Settings that change the speed or the reports, but not what the model predicts.
_HARMLESS = {"algorithm", "leaf_size", "n_jobs", "copy", "verbose", "sparse_output", "sparse_threshold"}
_METRICS = {
    "minkowski": None,
    "euclidean": "euclidean",
    "l2": "euclidean",
    "manhattan": "manhattan",
    "l1": "manhattan",
}


class Unusable(Exception):
    """A model that scikit-learn could not fit. The message tells the learner why."""


def model_fault(exercise: Model, model: Any) -> Fault | None:
    """What is wrong with the learner's model, if anything."""
    try:
        given = _outline(model)
    except Unusable as problem:
        return Fault(str(problem))
    right = _outline(exercise.build())
    if _meets(given, right) or any(_meets(given, _outline(exercise.build(form))) for form in exercise.also):
        return None
    part = next(part for part in right if given.get(part) != right[part])
    if part not in given:
        return Fault("It is built correctly, but not fitted yet. Call its `fit` on the training rows.")
    evidence = {"Yours": given[part], "Asked for": right[part]}
    for cause, wrong in exercise.wrong_answers():
        if _meets(given, _outline(wrong)):
            return Fault.caused_by([cause], evidence)
    return Fault(f"Your model differs from the task in {part}.", evidence)


def _meets(given: dict[str, str], wanted: dict[str, str]) -> bool:
    return wanted.items() <= given.items()


def _outline(model: Any) -> dict[str, str]:
    """Each part of a model in words, the most important first. Models with one outline behave alike."""
    search = model if isinstance(model, GridSearchCV) else None
    steps = _steps(search.estimator if search else model)
    chain = ", then ".join(type(step).__name__ for step in steps.values())
    outline = {"its steps or their order": f"GridSearchCV around {chain}" if search else chain}
    searched = _searched(search, steps) if search else {}
    for prefix, step in steps.items():
        settings = step.get_params(deep=False)
        if isinstance(step, ColumnTransformer):
            outline |= _by_column(settings.pop("transformers"))
        if settings.get("metric") in list(_METRICS) and "p" in settings:  # one metric has several spellings
            metric, p = settings.pop("metric"), settings.pop("p")
            power = searched.get(prefix + "p") or show(plain(p)).removesuffix(".0")
            minkowski = {"1": "manhattan", "2": "euclidean"}.get(power, f"minkowski, with p as {power}")
            settings["metric"] = _METRICS[metric] or minkowski
        for name, value in settings.items():
            if isinstance(value, BaseEstimator):
                inside = f" (inside `{type(step).__name__}`)"
                outline |= {part + inside: words for part, words in _outline(value).items()}
            elif name not in _HARMLESS:
                part = f"`{name}` of `{type(step).__name__}`"
                outline[part] = searched.get(prefix + name) or show(plain(value))
    if search:
        classifier = is_classifier(search)
        usual_score = "accuracy" if classifier else "r2"
        outline["its `scoring`"] = show(search.scoring or usual_score)
        try:
            outline["its folds, `cv`"] = repr(check_cv(search.cv, y=[0, 1], classifier=classifier))
        except ValueError:
            raise Unusable("`cv` is the number of folds: a whole number from 2 upwards.") from None
        outline["`refit`"] = show(search.refit)
    return outline | _training(getattr(model, "best_estimator_", model))


def _by_column(transformers: Any) -> dict[str, str]:
    """The outline of what a `ColumnTransformer` does to each column, however the columns are grouped."""
    if not isinstance(transformers, list) or not all(
        isinstance(entry, tuple | list) and len(entry) == 3 and isinstance(entry[2], list)
        for entry in transformers
    ):
        raise Unusable("`ColumnTransformer` takes a list of (name, step, list of columns).")
    steps = {str(column): step for _, step, columns in transformers for column in columns}
    outline = {"the columns that it uses": ", ".join(sorted(steps))}
    for column, step in steps.items():
        outline |= {f"{part} for `{column}`": words for part, words in _outline(step).items()}
    return outline


def _training(model: Any) -> dict[str, str]:
    """What a fitted model shows of its training data."""
    steps = list(_steps(model).values())
    first, last, parts = steps[0], steps[-1], {}
    if hasattr(last, "n_features_in_"):
        rows = f"{last.n_samples_fit_} rows of " if hasattr(last, "n_samples_fit_") else ""
        parts["the data that it was fitted on"] = f"{rows}{last.n_features_in_} columns"
    if hasattr(first, "mean_"):
        parts["its data: it was fitted on other numbers"] = "column means " + show(plain(first.mean_))
    return parts


def _steps(model: Any) -> dict[str, BaseEstimator]:
    """A pipeline's steps, or a lone estimator, each under the prefix that its settings have in a grid."""
    named = model.steps if isinstance(model, Pipeline) else [("", model)]
    if not (
        isinstance(named, list | tuple) and named and all(isinstance(pair, tuple | list) for pair in named)
    ):
        raise Unusable(
            "`Pipeline` takes a list of (name, step) pairs. `make_pipeline` takes the steps alone."
        )
    for _, step in named:
        if step is ...:
            raise Unusable(UNFINISHED)
        if isinstance(step, type):
            raise Unusable(f"`{step.__name__}` needs brackets after its name: `{step.__name__}()`.")
        if isinstance(step, list | tuple):
            raise Unusable("Join the steps with `make_pipeline(first, second)`, without square brackets.")
        if not isinstance(step, BaseEstimator):
            raise Unusable("Give the scikit-learn model itself, not a score, a prediction or a name.")
    return {name and f"{name}__": step for name, step in named}


def _searched(search: GridSearchCV, steps: dict[str, BaseEstimator]) -> dict[str, str]:
    """The values that a search tries, for each setting in its grid."""
    try:
        grids = ParameterGrid(search.param_grid).param_grid
    except (TypeError, ValueError):
        raise Unusable("The grid is a dict from the name of a setting to a list of values to try.") from None
    known = [prefix + name for prefix, step in steps.items() for name in step.get_params(deep=False)]
    tried: dict[str, set[str]] = {}
    for name, values in (entry for grid in grids for entry in grid.items()):
        if name not in known:
            meant = [full for full in known if full.split("__")[-1] == str(name).split("__")[-1]]
            choices = " or ".join(f"`{full}`" for full in meant) or "a name from its `get_params()`"
            raise Unusable(f"The grid names `{name}`, but the model has no such setting. Write {choices}.")
        tried.setdefault(name, set()).update(show(plain(value)) for value in values)
    shortest_first = {name: sorted(sorted(values), key=len) for name, values in tried.items()}
    return {name: "a search over " + ", ".join(values) for name, values in shortest_first.items()}
