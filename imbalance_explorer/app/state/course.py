"""Where a student is in the guided lessons."""

import param

from imbalance_explorer.app.state.train import RESTARTING, TrainState
from imbalance_explorer.workflow.course import LESSONS, Finding, Lesson
from imbalance_explorer.workflow.data import DataRecipe
from imbalance_explorer.workflow.fields import Values
from imbalance_explorer.workflow.lessons import TrainRecipe

_DECIDING = (*RESTARTING, "epochs", "recalibrate")  # the settings that an answer depends on


class Course(param.Parameterized):
    """The lesson's number is a setting of the Train page, so its link holds it. The seeds stay the student's own."""

    prediction = param.Integer(None, doc="The option that the student chose.")

    def __init__(self, train: TrainState) -> None:
        super().__init__()
        self._train, self._data = train, train.data
        train.param.watch(lambda _: self.param.update(prediction=None), "lesson")

    @property
    def lesson(self) -> Lesson | None:
        return LESSONS[self._train.lesson - 1] if self._train.lesson else None

    @property
    def is_on_show(self) -> bool:
        """Whether the run on screen is the one that the prediction was about."""
        if self.prediction is None or self.lesson is None:
            return False
        wanted, saved = self._scene(self.lesson) | self.lesson.then, self._train.saved()
        return self._data.saved() == self._data_of(self.lesson) and all(saved[n] == wanted[n] for n in _DECIDING)

    @property
    def finding(self) -> Finding | None:
        """What the run says, once it is over."""
        train, lesson = self._train, self.lesson
        if not (lesson and self.is_on_show and self._data.is_settled and train.is_finished and train.is_current):
            return None
        return (
            lesson.find(train.result) if train.result and (train.frame.calibrations or not train.recalibrate) else None
        )

    def go(self, number: int) -> None:
        """Set a lesson's scene. With 0, leave the lessons and keep what is on screen."""
        self.prediction = None
        self._train.lesson = number
        if self.lesson:
            self._set(self.lesson, {})

    def predict(self, option: int) -> None:
        if self.lesson and 0 <= option < len(self.lesson.options):
            self._set(self.lesson, self.lesson.then)
            self.prediction = option
            self._train.play()

    def _set(self, lesson: Lesson, further: Values) -> None:
        self._train.pause()
        self._data.restore(self._data_of(lesson))
        self._train.param.update(**(self._scene(lesson) | further))
        self._train.reset()

    def _scene(self, lesson: Lesson) -> Values:
        kept = {name: getattr(self._train, name) for name in ("seed", "lesson", "speed")}
        return TrainRecipe().changed(**lesson.scene, **kept).values()

    def _data_of(self, lesson: Lesson) -> Values:
        return DataRecipe().changed(**lesson.data, seed=self._data.seed).values()
