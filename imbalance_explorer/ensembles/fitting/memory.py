"""How much memory a pool will take, so that one that cannot fit is refused before it starts."""

from dataclasses import dataclass, replace

import pandas as pd
import psutil
from joblib import effective_n_jobs

from imbalance_explorer.data.encoding import is_text
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.ensembles.fitting.folds import ROOM
from imbalance_explorer.ensembles.fitting.preparing import MOST_ROWS, Source, route_of
from imbalance_explorer.ensembles.members import Member, members_from
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.encodings import smooth
from imbalance_explorer.sampling.samplings import SAMPLINGS
from imbalance_explorer.validation.partition import Partition

_LOOKED_AT = 5000  # rows, to count a column's values
_DERIVED = 30  # columns, at most, beside one target mean for each of text
_FOREST_BYTES = 600  # for each training row, of a hundred fully grown trees


@dataclass(frozen=True)
class Shape:
    """The largest fit of a partition."""

    training: float
    scored: float
    fits: int
    columns: int
    texts: int
    standard_width: int  # with an indicator for each common value of text

    @classmethod
    def of(cls, partition: Partition) -> "Shape":
        head = pd.DataFrame(partition.X[:: max(len(partition.y) // _LOOKED_AT, 1)])
        values = [min(column.nunique(dropna=False), MAX_CATEGORIES) for _, column in head.items() if is_text(column)]
        training, scored = (max(len(fit[side]) for fit in partition.fits) for side in (0, 1))
        columns = head.shape[1]
        return cls(training, scored, len(partition.fits), columns, len(values), columns - len(values) + sum(values))


def memory_needed(shape: Shape, members: list[Member], threads: int) -> float:
    """The peak in bytes, beyond the table itself: the scores, and the most that any one route holds."""
    scores = 2 * (len(members) + 30) * (shape.training + shape.scored) + 2 * len(members) * shape.fits * shape.scored
    return scores + max(_for_route(shape, member, threads) for member in members)


def _for_route(shape: Shape, member: Member, threads: int) -> float:
    if route_of(member)[0] is Source.COMPACT:
        width, training = shape.columns + shape.texts + _DERIVED, min(shape.training, MOST_ROWS)
        encoding = (training + shape.scored) * (12 * shape.columns + 9 * width)
        wide = 4 * min(smooth.MOST_CELLS, min(training, smooth.MOST_ROWS) * 7 * width)
        held = min(ROOM, shape.fits * (training + shape.scored) * width) + min(ROOM, shape.fits * wide)
        return held + min(threads, shape.fits) * max(encoding, wide)
    grows = member.sampling not in (SAMPLINGS["none"], SAMPLINGS["undersampling"], SAMPLINGS["tomek"])
    training = shape.training * (2 if grows else 1)
    matrix = 4 * shape.standard_width * training
    fold = matrix + 4 * shape.standard_width * (shape.scored + shape.training * grows)
    # A learner works on two more copies: in 64 bits, or by column and sorted.
    return max(fold, min(2 * ROOM, shape.fits * fold)) + threads * (2.25 * matrix + _FOREST_BYTES * training)


def require_memory(partition: Partition, members: list[Member], n_jobs: int | None) -> None:
    """Raise `InputError`, saying what would fit, if these members need more memory than is free."""
    shape, threads, free = Shape.of(partition), effective_n_jobs(n_jobs), psutil.virtual_memory().available
    if (needed := memory_needed(shape, members, threads)) <= free:
        return
    ways = []
    if memory_needed(shape, members_from(), threads) <= free:
        ways.append("the default pool")
    if memory_needed(shape, members, 1) <= free:
        ways.append("one core (n_jobs=1)")
    for share in (0.8**step for step in range(1, 60)):
        fewer = replace(shape, training=share * shape.training, scored=share * shape.scored)
        if memory_needed(fewer, members, threads) <= free:
            ways.append(f"about {float(f'{share * len(partition.y):.2g}'):,.0f} of the {len(partition.y):,} rows")
            break
    raise InputError(
        f"This pool needs about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free. "
        f"What would fit: {', or '.join(ways) or 'nothing, until other programs are closed'}."
    )
