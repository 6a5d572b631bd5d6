"""A fitted model as the bytes of a file, and back."""

import os
import warnings
from pathlib import Path

from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.data.schema import Feature, Schema
from imbalance_explorer.data.table import Form
from imbalance_explorer.ensembles.blend import Blend
from imbalance_explorer.ensembles.fitting.fitted import FittedMix
from imbalance_explorer.errors import DataError, DataWarning, InputError, listed
from imbalance_explorer.learners.saved import SAVED
from imbalance_explorer.metrics.calibration import Calibration, Platt
from imbalance_explorer.metrics.costs import Costs
from imbalance_explorer.metrics.thresholds import Cut
from imbalance_explorer.model.card import Card, Figure
from imbalance_explorer.model.checking.profile import Profile, Size
from imbalance_explorer.model.checking.reference import Expected, Reference
from imbalance_explorer.model.checking.ties import Ties
from imbalance_explorer.model.checking.variation import Variation
from imbalance_explorer.model.explaining.usual import Usual
from imbalance_explorer.model.fitted import FittedModel, Labels
from imbalance_explorer.model.saving import archive
from imbalance_explorer.model.saving.records import from_records, to_records
from imbalance_explorer.model.saving.soundness import check_model

# These names, and those of the classes' fields, are the format. Users' files hold them, so they never change.
CLASSES: dict[str, type] = SAVED | {
    **{"model": FittedModel, "labels": Labels, "card": Card, "figure": Figure},
    **{"schema": Schema, "feature": Feature, "form": Form, "calendar": Calendar, "encoder": Encoder},
    **{"mix": FittedMix, "blend": Blend, "calibration": Calibration, "platt": Platt, "cut": Cut, "costs": Costs},
    **{"reference": Reference, "profile": Profile, "size": Size, "variation": Variation, "expected": Expected},
    **{"ties": Ties, "usual": Usual},
}


def to_bytes(model: FittedModel) -> bytes:
    """Warns if a member keeps training rows, and raises `InputError` if one is the user's own estimator."""
    fitted = dict(zip(model.card.members, (pipeline.model for pipeline in model.mix.voters[0]), strict=True))
    if own := [name for name, member in fitted.items() if type(member) not in SAVED.values()]:
        raise InputError(
            f"A model file cannot hold your own estimator ({listed(own)}), since opening one never runs code. "
            "Keep this model with pickle, or choose built-in members."
        )
    if keeping := keeps_rows(model):
        warnings.warn(keeping, DataWarning, stacklevel=3)
    records, arrays = to_records(model, CLASSES)
    return archive.pack({"records": records}, arrays)


def keeps_rows(model: FittedModel) -> str | None:
    """The warning that a file of this model would hold training rows, if it would."""
    members = zip(model.card.members, model.mix.voters[0], strict=True)
    if names := [name for name, pipeline in members if getattr(pipeline.model, "keeps_rows", False)]:
        return (
            f"This model holds training rows, which dynamic selection needs ({listed(names, 3)}). Guard it as the data."
        )
    return None


def read_model(source: str | os.PathLike[str] | bytes) -> FittedModel:
    """From a path, or a file's bytes. Raises `DataError` if it is no model, is damaged or is from a later release."""
    if not isinstance(source, str | os.PathLike | bytes):
        raise DataError(f"Give a model file's path or its bytes, not a {type(source).__name__}.")
    contents, arrays = archive.unpack(source if isinstance(source, bytes) else _contents(Path(source).expanduser()))
    model = from_records(contents.get("records"), arrays, CLASSES)
    if not isinstance(model, FittedModel):
        raise archive.damaged("its last part is not the model")
    check_model(model)
    return model


def _contents(path: Path) -> bytes:
    try:
        archive.check_size(path.stat().st_size, archive.MAX_BYTES)
        return path.read_bytes()
    except OSError as error:
        raise DataError(f'Cannot read "{path}": {error.strerror}.') from None
