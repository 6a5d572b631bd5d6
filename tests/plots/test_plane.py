from dataclasses import replace

import imbalance_explorer as ie
from imbalance_explorer.learners.table import LEARNERS
from imbalance_explorer.plots.plane import ParetoPlane


def test_a_learner_of_a_new_family_gets_a_look_of_its_own(monkeypatch):
    monkeypatch.setitem(LEARNERS, "novel", replace(LEARNERS["quantiles"], family="Novel"))
    plane = ParetoPlane(ie.train_pool("glass", ["novel", "splines"]))
    assert len(set(plane.members.data["marker"])) == 2 and "Novel" in plane.legend()
