"""Maths as MathML, which browsers draw with no script and no network."""

from docutils import nodes
from math_core import LatexError, LatexToMathML
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator


def visit(writer: HTML5Translator, node: nodes.Element) -> None:
    convert = LatexToMathML(fancy_error=False).convert_with_local_state
    try:
        writer.body.append(convert(node.astext(), displaystyle=isinstance(node, nodes.math_block)))
    except LatexError as error:
        logging.getLogger(__name__).warning(f"Cannot draw {node.astext()}: {error}", location=node)
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (visit, None), (visit, None))
