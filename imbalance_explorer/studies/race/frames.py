"""What is worked out from a reading for the view in use, away from the page's own thread."""

from dataclasses import dataclass, replace

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.studies.race.picture import Picture
from imbalance_explorer.studies.race.price import Price, prices_of
from imbalance_explorer.studies.race.run import LiveRun, Reading


@dataclass(frozen=True)
class Outlook:
    """What a view needs. `axes` are the features of a surface, where the data has more than two."""

    axes: tuple[str, str] | None = None
    priced: bool = False
    recalibrated: bool = False


@dataclass(frozen=True, eq=False)
class Frame:
    """`trouble` says why a part of the outlook is missing. The run itself is none the worse for that."""

    outlook: Outlook
    reading: Reading
    picture: Picture | None = None
    surfaces: FloatArray | None = None
    prices: list[Price] | None = None
    calibrations: list[Calibration] | None = None
    trouble: str = ""

    @classmethod
    def of(cls, run: LiveRun, reading: Reading, outlook: Outlook, last: "Frame | None" = None) -> "Frame":
        """`reading` is the run's latest, and `last` an earlier frame of the same run."""
        frame = cls(outlook, reading, last.picture if last and last.outlook.axes == outlook.axes else None)
        try:
            if outlook.priced:
                frame = replace(frame, calibrations=run.calibrations() if outlook.recalibrated else None)
            elif frame.picture is None and (plane := run.plane or (outlook.axes and run.plane_of(outlook.axes))):
                frame = replace(frame, picture=Picture.of(run, plane))
        except InputError as error:
            frame = replace(frame, trouble=str(error))
        if outlook.priced:
            return replace(frame, prices=prices_of(run, reading, frame.calibrations))
        return replace(frame, surfaces=frame.picture.surfaces(reading) if frame.picture else None)
