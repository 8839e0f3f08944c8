"""How a study chose its settings."""

from matplotlib.figure import Figure

from knnlib import plots
from knnlib.plots import results
from knnlib.study import Study, run_study
from knnlib.tables import PENGUINS, read_table
from knnlib.widgets.controls import buttons, slider
from knnlib.widgets.live import Frame, Live


def choice_of_k(study: Study | None = None, k: int | None = None) -> Live:
    """A study's leave-one-out curves, and the mistakes at each k. The test rows play no part."""
    study = study or run_study(read_table(PENGUINS, "Sex"))
    model, curves, truth, table = study.model, study.curves, study.choosing_y, study.table
    chosen = curves[model.metric, model.weights]

    def stage(figure: Figure, metric: str, weights: str) -> Frame:
        chart, mistakes = figure.subplots(1, 2)
        curve = curves[metric, weights]
        plots.k_axis(chart, curve.ks)
        others = [
            chart.plot(c.ks, c.scores, color="#bbbbbb", lw=1)[0] for c in curves.values() if c is not curve
        ]
        [this] = chart.plot(curve.ks, curve.scores, **plots.HELD_OUT)
        [best] = chart.plot(model.k, chosen.best_score, **plots.PEAK)
        keys = ["these settings", "other metric or weights", "the study's choice"]
        figure.legend([this, others[0], best], keys, loc="outside lower left", ncols=3)
        chart.set(ylabel=curve.measure, title="Leave-one-out on the training rows")
        if table.task == "classes":
            chart.yaxis.set_major_formatter("{x:.1%}")
            show = results.confusion_axes(mistakes, truth, truth)
        else:
            chart.yaxis.set_major_formatter("{x:,.10g}")
            show = results.residual_axes(mistakes, truth, curve.predictions, table.target)
        mistakes.set_title(f"{mistakes.get_title()} at this k")

        def frame(k: int) -> str:
            plots.cursor(chart, k, curve.scores[k - 1])
            show(curve.predictions[k - 1])
            score = study.written(curve.scores[k - 1])
            return (
                f"k = {k}: leave-one-out {curve.measure} {score} on {len(truth):,} rows. "
                f"The study chose {study.settings}, with {study.written(chosen.best_score)}."
            )

        return frame

    controls = {
        "k": slider("k", model.k if k is None else k, 1, len(chosen.ks)),
        "metric": buttons("metric", model.metric, {"Euclidean": "euclidean", "Manhattan": "manhattan"}),
        "weights": buttons("weights", model.weights, {"equal": "uniform", "1/d": "distance"}),
    }
    return Live(stage, controls, (850, 380))
