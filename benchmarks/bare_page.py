"""The least that a Material page with a plot can be, to time the app's opening against."""

import panel_material_ui as pmui
from bokeh.plotting import figure

plot = figure()
plot.line([0, 1], [0, 1])
pmui.Page(main=[plot], title="Bare").servable()
