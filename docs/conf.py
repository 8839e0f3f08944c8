"""The site: the lessons and the manual. Build it with `sphinx-build -W docs build/site`."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS / "_ext"))

project = html_title = "k-nearest neighbours"
language = "en"
extensions = ["myst_nb", "sphinx.ext.autodoc", "site_lessons", "site_links", "site_maths", "site_wheel"]

root_doc = "docs/index"
include_patterns = ["docs/*.md", "CHANGELOG.md", "notebooks/*.ipynb"]
exclude_patterns = [".*", "build"]

nb_execution_mode = "off"  # the notebooks are saved executed; site_lessons runs them for their widgets alone
myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
smartquotes = False  # as in Jupyter; it would also turn --seed into a dash

default_role = "code"
add_module_names = False
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"

html_theme = "furo"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_extra_path = ["_ext/index.html"]
html_css_files = ["site.css"]
html_js_files = [(name, {"defer": "defer"}) for name in ("figures.js", "site.js")]
html_use_index = False  # the entries are there for the search
html_copy_source = False
html_show_copyright = False


def list_settings(
    app: Sphinx, kind: str, name: str, thing: object, options: object, lines: list[str]
) -> None:
    """Keep a docstring's `setting: meaning` lines apart."""
    in_setting = False
    for at, line in enumerate(lines):
        lines[at], starts = re.subn(r"^([a-z_]+): ", r"- `\1`: ", line)
        if in_setting and line and not starts:
            lines[at] = f"  {line.strip()}"
        in_setting = bool(line and (starts or in_setting))


def setup(app: Sphinx) -> None:
    # Read from the repository's root, so that a link between docs/ and notebooks/ is the same in both places.
    app.srcdir = DOCS.parent
    app.connect("autodoc-process-docstring", list_settings)
