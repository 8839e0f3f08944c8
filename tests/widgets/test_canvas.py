import numpy as np
import pytest
from matplotlib.figure import Figure

from knnlib.widgets.canvas import SharedCanvas


@pytest.mark.parametrize("dpi", [100, 200])
@pytest.mark.parametrize("look", [{}, {"color": "red", "alpha": 0.5}, {"color": "red", "size": 19}], ids=str)
def test_text_drawn_in_a_hurry_looks_the_same(dpi, look):
    canvas = SharedCanvas(Figure((3, 1), dpi))
    canvas.figure.text(0.1234, 0.3456, "Åjy, k = 12\nÉg (√5)", **look)
    pictures = []
    for hurry in (True, False):
        canvas.get_renderer().hurry = hurry
        canvas.draw()
        pictures.append(np.array(canvas.buffer_rgba(), int))
    quick, exact = pictures
    assert np.abs(quick - exact).sum() < 0.2 * (255 - exact).sum()
