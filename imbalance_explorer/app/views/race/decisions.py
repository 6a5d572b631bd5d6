"""The Train page's first view: where each remedy draws the line, its confusion matrices, and the learning curves."""

import panel as pn
import panel_material_ui as pmui
from markupsafe import Markup

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.layout import WIDE
from imbalance_explorer.app.views.race.browser import Sketcher
from imbalance_explorer.app.views.race.panels import QUIET, Panels, SharedPlots, View, buttons
from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.plots.race.curves import Curves
from imbalance_explorer.plots.race.labels import confusion_matrices
from imbalance_explorer.plots.race.pictures import Histograms, Surfaces
from imbalance_explorer.plots.style import NEGATIVE, NEUTRAL, POSITIVE
from imbalance_explorer.studies.race.edits import MARK_LENGTH, MAX_MARKS, PENS
from imbalance_explorer.studies.race.frames import Frame
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.plane import drawable, is_flat
from imbalance_explorer.studies.race.run import LiveRun


class Decisions(View):
    def __init__(self, state: TrainState) -> None:
        super().__init__(state)
        self._panels, self._shared, self._legend = Panels(), SharedPlots(least=165), Html()
        self.tools = PictureTools(state)
        self.layout = pn.Column(self._panels.layout, self._legend, self._shared.layout, **WIDE)
        self._remedies: list[str] = []
        self._pictures: Surfaces | Histograms | None = None
        self._picture: Picture | None = None
        self._plotted: tuple[object, ...] = ()
        self._count = 0  # of the readings on the curves

    def show(self, run: LiveRun, frame: Frame) -> None:
        state, kind = self.state, Surfaces if frame.picture else Histograms
        if self._remedies != run.remedies:
            self._curves, self._plotted = Curves(run.remedies, state.metric), ()
            self._shared.hold(self._curves.figures, self._curves.legend())
        if self._remedies != run.remedies or not isinstance(self._pictures, kind):
            self._remedies, self._pictures, self._picture = run.remedies, kind(len(run.remedies)), None
            self._panels.hold(self._pictures.figures)
            self.tools.sketcher.listen_to(self._pictures.figures if frame.picture else ())

        self._show_curves(run)
        self._show_pictures(run, frame)
        self._panels.name(run)
        for pane, counts in zip(self._panels.texts, frame.reading.counts(state.threshold), strict=True):
            pane.show(confusion_matrices(counts))

    def _show_curves(self, run: LiveRun) -> None:
        state = self.state
        self._curves.epochs.end = state.epochs
        # Many lines are slow to draw, so they wait for a few readings.
        enough = len(run.remedies) if state.playing and len(run.remedies) > 2 else 1
        if self._plotted != (plotted := (run, state.metric, state.threshold)):
            self._curves.reset(state.metric, state.readings, state.threshold)
        elif len(state.readings) >= self._count + enough:
            self._curves.add(state.readings[self._count :])
        else:
            return
        self._plotted, self._count = plotted, len(state.readings)

    def _show_pictures(self, run: LiveRun, frame: Frame) -> None:
        pictures, thresholds = self._pictures, run.thresholds(self.state.threshold)
        if isinstance(pictures, Histograms):
            pictures.show(frame.reading, thresholds)
        elif pictures and frame.picture and frame.surfaces is not None:
            if self._picture is not frame.picture:
                self._picture = frame.picture
                pictures.reset(frame.picture, self.state.boundaries)
            pictures.show(frame.surfaces, thresholds)
        self._legend.show(pictures.legend(run.data) if pictures else "")


class PictureTools:
    """Pens where the picture holds the whole of the data, and else a choice of picture.

    `opener` is one button or two. `layout` holds what they bring out.
    """

    def __init__(self, state: TrainState) -> None:
        self._state, self._pen = state, ""
        self.sketcher = Sketcher(lambda stroke: state.draw(self._pen, stroke))
        self.opener = Html(on_toggle=self._press, sizing_mode=None, align="center", margin=(2, 14), stylesheets=[QUIET])
        self._pens = Html(on_toggle=self._press)
        self._axes = pn.Row(margin=0, styles={"flex-wrap": "wrap"}, **WIDE)
        self.layout = pn.Column(self._pens, self._axes, self.sketcher, margin=0, **WIDE)
        state.param.watch(self._show, ["edits", "surface", "frame", "view"])
        self._show()

    def _press(self, key: str) -> None:
        if key == "undo":
            self._state.undo()
        elif key == "clear":
            self._state.edits = ""
        elif key == "surface":
            self._state.surface = not self._state.surface
        else:
            self._pen = key if key in PENS else "" if self._pen else "p"
            self._show()

    def _show(self, *_: object) -> None:
        state, data = self._state, self._state.data.dataset
        is_editable, in_view = is_flat(data), state.view == "decisions"
        self._pen *= is_editable and in_view
        pen = PENS.get(self._pen)
        colour = "" if pen is None else NEUTRAL if pen.erases else POSITIVE if pen.positive else NEGATIVE
        if colour != self.sketcher.colour:
            self.sketcher.use(colour)
        if is_editable:
            opener = buttons({"edit": "Edit points"}, "edit" if pen else "")
        else:
            opener = buttons({"surface": "Two features"}, "surface" * state.surface)
        self.opener.show(opener if in_view and (is_editable or len(drawable(data)) > 1) else "")
        self._pens.show(self._pen_buttons() if is_editable and in_view and (pen or state.edits) else "")
        self._axes.visible = state.surface and in_view and not is_editable
        if self._axes.visible and state.is_current:
            self._show_axes()

    def _pen_buttons(self) -> Markup:
        count = len(self._state.edits) // MARK_LENGTH
        if count >= MAX_MARKS:
            hint = f"That is the most that a link can keep: {MAX_MARKS} marks."
        elif count:
            hint = f"Edited by {count} of at most {MAX_MARKS} marks."
        else:
            hint = "Click or drag on a picture, then play again. Validation rows stay as they are."
        return joined(
            buttons({key: pen.label for key, pen in PENS.items()}, self._pen) if self._pen else "",
            buttons({"undo": "Undo", "clear": "Clear"}) if count else "",
            tag("span.muted", " ", hint),
        )

    def _show_axes(self) -> None:
        state, picture = self._state, self._state.frame.picture
        if not self._axes.objects:
            for name in "across", "up":
                select = pmui.Select(label=state.param[name].label, size="small", width=200, margin=(8, 10, 2, 10))
                select.param.watch(lambda event, name=name: self._choose(name, event.new), "value")
                self._axes.append(select)
        self._shown = [axis.name for axis in picture.plane.axes] if picture else [state.across, state.up]
        self._is_following, options = True, drawable(state.data.dataset)
        for select, name in zip(self._axes, self._shown, strict=True):
            select.param.update(options=options, value=name if name in options else options[0])
        self._is_following = False

    def _choose(self, axis: str, name: str) -> None:
        """Choosing the other axis's feature swaps the two."""
        if not self._is_following:
            shown = dict(zip(("across", "up"), self._shown, strict=True))
            self._state.param.update(
                **{key: name if key == axis else shown[axis] if old == name else old for key, old in shown.items()}
            )
