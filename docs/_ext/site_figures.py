"""Widgets as HTML that needs no kernel. A lesson's kernel imports this to record its widgets."""

import json
from contextlib import nullcontext
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets
from bs4 import BeautifulSoup
from IPython.core.getipython import get_ipython
from PIL import Image
from site_controls import Control, combinations, controls_of
from site_pictures import image, opened, save, still, unpacked
from site_plans import Plan, plan_for

from knnlib.widgets import lifetime
from knnlib.widgets.controls import choices
from knnlib.widgets.live import Live
from knnlib.widgets.pointer import Handle

RECORDED = "text/x-knn-recorded"
DENSITY = 1.5  # image pixels to a screen pixel, as in the still pictures
RUN = '<a href="../docs/index.html#run-the-course">run the course</a>'


class View(NamedTuple):
    picture: Image.Image
    alt: str
    width: int
    caption: str


def _words(part: Any) -> list[str]:
    own = [BeautifulSoup(part.value, "html.parser").text] if isinstance(part, ipywidgets.HTML) else []
    return own + [words for child in getattr(part, "children", ()) for words in _words(child)]


def view(widget: Any) -> View:
    """What a live figure shows now, or an app on its open page."""
    if isinstance(widget, Live):
        if widget.screen.frame.get("failed"):
            raise RuntimeError(widget.caption)
        return View(opened(widget.png()), widget.alt, widget.size[0], widget.caption)
    words = _words(widget.children[widget.selected_index])
    return View(*unpacked(*widget._repr_mimebundle_()), "\n".join(filter(None, words)))


def targets(widget: Any, controls: list[Control], plan: Plan) -> list[dict[str, Any]]:
    """Panels in which the pointer sets a control, and each option's spot; in shares of the picture."""
    found = []
    for number, control in enumerate(controls):
        star = getattr(widget, "controls", {}).get(control.name)
        marked = isinstance(star, Handle)
        clicked = [plan.clicked] if number == 0 and plan.clicked is not None else []
        for ax in (widget.axes[panel] for panel in (star.panels if marked else clicked)):
            places = control.values if marked else [(value, 0) for value in control.values]
            if plan.sideways or not marked:
                places = [(x, ax.get_ylim()[0]) for x, _ in places]
            shares = ax.figure.transFigure.inverted().transform
            spots, box = shares(ax.transData.transform(places)).round(3), shares(ax.bbox).round(3)
            found.append({"control": number, "box": box.tolist(), "spots": spots.tolist(), "marked": marked})
    return found


def recording(widget: Any, controls: list[Control], plan: Plan, site: Path) -> dict[str, Any]:
    """What figures.js needs: the options' names, and a frame for each combination of positions."""
    frames, layouts = {}, []
    now = [control.opening for control in controls]
    for positions in combinations(controls, plan):
        try:
            with widget.changes() if isinstance(widget, Live) else nullcontext():
                for control, old, new in zip(controls, now, positions, strict=True):
                    if new != old:
                        control.take(control.values[new])
            now, shown = list(positions), view(widget)
        except Exception as error:
            where = ", ".join(
                f"{c.label} = {c.options[at]}" for c, at in zip(controls, positions, strict=True)
            )
            raise RuntimeError(f"At {where}: {error}") from error
        if (layout := targets(widget, controls, plan)) not in layouts:
            layouts.append(layout)
        frame = {"src": save(shown.picture, site), "alt": shown.alt, "caption": shown.caption}
        frames[",".join(map(str, positions))] = frame | {"layout": layouts.index(layout)}
    named = [{"label": control.label, "options": control.options} for control in controls]
    return {"controls": named, "frames": frames, "layouts": layouts}


def control_html(control: Control) -> str:
    """It stays disabled until figures.js has woken it."""
    label, options = escape(control.label), [escape(option) for option in control.options]
    if control.kind == "slider":
        inner = (
            f'<label>{label} <input type="range" min="0" max="{len(options) - 1}" value="{control.opening}">'
            f'</label> <span aria-hidden="true" style="width:{max(map(len, options))}ch">'
            f"{options[control.opening]}</span>"
        )
    elif control.kind == "tick":
        inner = f'<label><input type="checkbox"{" checked" * control.opening}> {label}</label>'
    elif control.kind == "menu":
        items = [
            f"<option{' selected' * (at == control.opening)}>{x}</option>" for at, x in enumerate(options)
        ]
        inner = f"<label>{label} <select>{''.join(items)}</select></label>"
    else:
        radio = f'<input type="radio" name="{control.name}"'
        items = [
            f"<label>{radio}{' checked' * (at == control.opening)}>{x}</label>"
            for at, x in enumerate(options)
        ]
        inner = f"<span>{label}</span> {' '.join(items)}"
    return f'<fieldset class="knn-{control.kind}" aria-label="{label}" disabled>{inner}</fieldset>'


def limits(widget: Any, controls: list[Control], plan: Plan) -> str:
    """A note on how the figure differs from the notebook's."""
    offered, said = {control.name for control in controls}, []
    if plan.places:
        said.append("Here the star moves between the pink marks.")
    if "moves" in offered:
        said.append("These moves were recorded in advance.")
    own = getattr(widget, "controls", {})
    if narrowed := [c.label for c in controls if len(c.values) < len(choices(own.get(c.name)))]:
        said.append(f"Only some values of {escape(' and '.join(narrowed))} are here.")
    # With no columns to choose among, the box for their menus is empty.
    if any(name not in offered and getattr(control, "children", True) for name, control in own.items()):
        said.append("Some controls are left out.")
    return f'<p class="knn-note">{" ".join(said)} For more, {RUN}.</p>' if said else ""


def figure(widget: Any, plan: Plan, site: Path) -> str:
    """A widget as its picture and sentence, with the controls that the plan allows."""
    controls = controls_of(widget, plan)
    if not (controls or isinstance(widget, Live)):
        bundle = widget._repr_mimebundle_()
        picture = still(bundle[0], bundle[1], site) if isinstance(bundle, tuple) else ""
        return f'{picture}<p class="knn-note">This cell opens an app. To use it, {RUN}.</p>'
    if isinstance(widget, Live):
        lifetime.close(widget)  # it goes on drawing, but no longer sends each frame to the client
        widget.rest(DENSITY)
    for control in controls:
        control.take(control.values[control.opening])
    picture, alt, width, caption = view(widget)
    note = limits(widget, controls, plan)
    data = json.dumps(recording(widget, controls, plan, site), separators=(",", ":")).replace("<", "\\u003c")
    return (
        f'<div class="knn-figure"><form autocomplete="off">{"".join(map(control_html, controls))}</form>'
        f'{image(picture, alt, width, site)}<p class="knn-moved" role="status"></p>'
        f'<p class="knn-caption" aria-live="polite"><span>{escape(caption)}</span></p>{note}'
        f'<script type="application/json">{data}</script></div>'
    )


def record(site: str) -> None:
    """From now on, this kernel shows each widget as its `figure`."""
    shell: Any = get_ipython()
    cells: list[str] = []
    shell.events.register("pre_run_cell", lambda info: cells.append(info.raw_cell))
    shell.display_formatter.mimebundle_formatter.for_type(
        ipywidgets.Widget, lambda widget: {RECORDED: figure(widget, plan_for(cells), Path(site))}
    )
