"""A finished race as figures, for notebooks and the report."""

from bokeh.models import Plot
from markupsafe import Markup

from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.plots.race.labels import confusion_matrices, heading
from imbalance_explorer.plots.race.pictures import Histograms, Surfaces
from imbalance_explorer.plots.race.price import PriceFigures
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.plane import Plane
from imbalance_explorer.studies.race.price import Profile
from imbalance_explorer.studies.remedies import Remedies


def last_pictures(result: Remedies, plane: Plane | None) -> tuple[list[Plot], Markup]:
    """Each remedy's surface over the plane, or without one its histograms; and their legend."""
    run, reading, thresholds = result.run, result.readings[-1], result.run.thresholds(result.threshold)
    if plane is None:
        histograms = Histograms(len(thresholds))
        histograms.show(reading, thresholds)
        return histograms.figures, histograms.legend(run.data)
    surfaces, picture = Surfaces(len(thresholds)), Picture.of(run, plane)
    surfaces.reset(picture)
    surfaces.show(picture.surfaces(reading), thresholds)
    return surfaces.figures, surfaces.legend(run.data)


def last_matrices(result: Remedies) -> Markup:
    counts = result.readings[-1].counts(result.threshold)
    cells = (
        tag("div", heading(result.run, i), confusion_matrices(own), style="width:220px") for i, own in enumerate(counts)
    )
    return tag("div", joined(*cells), style="display:flex;flex-wrap:wrap;gap:0 20px;justify-content:space-around")


def last_prices(result: Remedies, separation: float | None = None) -> PriceFigures:
    """With the Gaussians' `separation`, the true probability is drawn too."""
    plane = result.run.plane
    profile = Profile.of(plane, result.prices, separation) if plane and separation is not None else None
    figures = PriceFigures(result.run.remedies, has_truth=profile is not None)
    figures.show(result.prices, result.readings[-1].counts(result.threshold)[:, 1], profile)
    return figures
