from bokeh.document import Document
from bokeh.io.doc import patch_curdoc

from imbalance_explorer.plots.charts import chart, line


def test_a_chart_does_not_depend_on_the_current_document():
    dead = Document()
    del dead._theme  # as Bokeh leaves a closed tab's
    with patch_curdoc(dead):
        plot = chart([line([1, 2], [3, 4], ("Epoch", "Loss"))], "Title")
    assert (plot.document, plot.xaxis[0].axis_label, list(plot.renderers[0].data_source.data["y"])) == (
        None,
        "Epoch",
        [3, 4],
    )
