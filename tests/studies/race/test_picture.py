import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from imbalance_explorer.errors import InputError
from imbalance_explorer.studies.race.edits import MAX_MARKS, marks
from imbalance_explorer.studies.race.frames import Frame, Outlook
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.run import LiveRun

DATA = ie.synthetic("gaussians", 900, 8, 3)


def pictured(data=DATA, remedies=("cross_entropy",), names=(), **settings):
    run = LiveRun(data, remedies, **settings)
    return run, Picture.of(run, run.plane or run.plane_of(names))


def shares(picture):
    low, high = np.array([(axis.low, axis.high) for axis in picture.plane.axes]).T
    return (picture.points - low) / (high - low)


def test_points_lie_at_their_own_values():
    _, picture = pictured()
    distances = np.abs(picture.points[:, None] - DATA.X.to_numpy()).sum(axis=2)
    assert distances.min(axis=1).max() < 1e-4
    np.testing.assert_array_equal(DATA.y[distances.argmin(axis=1)], picture.y)


@pytest.mark.parametrize("data", [DATA, ie.load("car")], ids=["numbers", "categories"])
def test_what_is_made_up_and_removed_adds_up_to_what_is_trained_on(data):
    run, picture = pictured(data, ["cross_entropy", "undersampling", "smote", "smote_tomek", "adasyn", "wwe"])
    for change, sizes in zip(picture.changes, run.trained_sizes, strict=True):
        assert len(picture.y) - change.removed.sum() + len(change.made_up) == sum(sizes)
    plain, under, smote, *_ = picture.changes
    assert not (plain.removed.any() or len(plain.made_up) or smote.removed.any() or under.removed[picture.y].any())


def test_a_surface_over_two_of_many_features_follows_the_classes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"noise": rng.normal(size=900), "size": rng.uniform(0, 50, 900)})
    frame["kind"] = rng.choice(["c", "a", "b"], 900)
    frame["class"] = (frame["size"] > 25) & (frame["kind"] == "b")
    run, picture = pictured(ie.load(frame, target="class", keep=["size", "kind"]))
    assert {axis.name for axis in picture.plane.axes} == {"size", "kind"}
    picture = Picture.of(run, run.plane_of(["kind", "size"]))
    called = picture.surfaces(run.finish(300)[-1])[0] >= 0
    assert picture.plane.axes[0].category_names == ["a", "b", "c"]
    assert called[35:, 20:36].all() and not (called[:22].any() or called[:, :17].any() or called[:, 39:].any())
    assert set(picture.points[picture.y, 0].round()) == {1}


@pytest.mark.parametrize("axes, trouble", [(("nope", ""), 'no feature "nope"'), (("Buying",) * 2, "two different")])
def test_a_surface_that_cannot_be_drawn_gives_way_to_the_histograms(axes, trouble):
    run = LiveRun(ie.load("car"), ["cross_entropy"])
    frame = Frame.of(run, *run.readings([0]), Outlook(axes))
    assert frame.picture is None and trouble in frame.trouble


def test_a_mark_adds_a_training_point_where_it_was_made():
    plain, _ = pictured()
    run, picture = pictured(edits=marks("p", [(0.1, 0.9), (1.2, 0.5)]) + marks("n", [(0.95, 0.05)]))
    assert "edited by hand" in run.how and "edited" not in plain.how
    assert np.subtract(run.sizes, plain.sizes).tolist() == [[1, 1], [0, 0]]
    assert shares(picture)[picture.y][-1] == pytest.approx((0.105, 0.905), abs=1e-3)
    np.testing.assert_array_equal(run.validation[0], plain.validation[0])


def test_an_eraser_takes_its_own_class_near_it_and_only_what_was_there_before():
    data = ie.synthetic("gaussians", 900, 1, 0)
    _, before = pictured(data)
    near = np.hypot(*(shares(before) - 0.555).T) <= 0.04
    assert near[before.y].any() and near[~before.y].any()
    for edits, gone in ("x5555", near & before.y), ("o5555", near & ~before.y), ("p5555x5555", near & before.y):
        np.testing.assert_array_equal(pictured(data, edits=edits)[1].points, before.points[~gone])
    assert len(pictured(data, edits="x5555p5555")[1].y) == (~(near & before.y)).sum() + 1


@pytest.mark.parametrize("edits", ["p12", "q1234", "p1234 ", "p1234" * (MAX_MARKS + 1)])
def test_edits_that_cannot_be_read_are_refused(edits):
    with pytest.raises(InputError, match="up to 200 marks"):
        pictured(edits=edits)


def test_erasing_a_whole_class_is_refused():
    _, picture = pictured()
    with pytest.raises(InputError, match="erase a whole class"):
        pictured(edits=marks("x", shares(picture)[picture.y]))
