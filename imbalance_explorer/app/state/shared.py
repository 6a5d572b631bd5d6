"""Work on bundled data is the same for every visitor, so it is done once. Nothing of an upload comes here."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from threading import Condition
from typing import Any

from imbalance_explorer.app.state.jobs import Result, Work
from imbalance_explorer.parallel import Stopped

MOST_KEPT = 32
_finished: OrderedDict[Hashable, Any] = OrderedDict()
_running: set[Hashable] = set()
_changed = Condition()


def is_done(key: Hashable | None) -> bool:
    return key in _finished


def forget() -> None:
    with _changed:
        _finished.clear()


def once(key: Hashable | None, work: Work[Result]) -> Work[Result]:
    """`work`, or only its last result if someone has finished it under this key. None shares nothing."""

    def shared(stopped: Stopped) -> Iterator[Result]:
        with _changed:
            while key in _running and not stopped():
                _changed.wait(0.1)
            if stopped():
                return
            if (result := _finished.get(key)) is None:
                _running.add(key)
            else:
                _finished.move_to_end(key)
        if result is not None:
            yield result
            return
        is_whole = False
        try:
            for result in work(stopped):
                yield result
            is_whole = not stopped()
        finally:
            with _changed:
                if is_whole:
                    _finished[key] = result
                    if len(_finished) > MOST_KEPT:
                        _finished.popitem(last=False)
                _running.discard(key)
                _changed.notify_all()

    return work if key is None else shared
