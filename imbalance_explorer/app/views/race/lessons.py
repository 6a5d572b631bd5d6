"""The top of the Train page: what to look for, or the lesson in hand."""

from markupsafe import Markup

from imbalance_explorer.app.state.course import Course
from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.components import Html
from imbalance_explorer.app.views.race.panels import buttons
from imbalance_explorer.plots.markup import joined, tag
from imbalance_explorer.workflow.course import LESSONS, Lesson

_LEADS = {
    "decisions": "Press Play. Each remedy trains the same network from the same start. Which finds the positives?",
    "price": "A score is an honest probability if its curve lies on the diagonal. Below it, the risk is overstated.",
    "rarity": "The classifier stays as it is. Make the positives rarer, and watch which figures notice.",
}
_ROW = "display:flex;flex-wrap:wrap;gap:0 12px;align-items:center;justify-content:space-between"


class LessonCard:
    def __init__(self, state: TrainState) -> None:
        self._state, self._course = state, Course(state)
        self.layout = Html(on_toggle=self._press)
        state.param.watch(self._show, [*state.SAVED, "frame"])
        self._course.param.watch(self._show, "prediction")
        self._show()

    def _press(self, key: str) -> None:
        action, _, number = key.partition(" ")
        if action == "go" and number in map(str, range(len(LESSONS) + 1)):
            self._course.go(int(number))
        elif action == "predict" and number.isdecimal():
            self._course.predict(int(number))

    def _show(self, *_: object) -> None:
        number, lesson = self._state.lesson, self._course.lesson
        if lesson is None:
            lead = tag("span", _LEADS[self._state.view], style="flex:1 1 240px")
            self.layout.show(tag("div", lead, buttons({"go 1": "Lessons"}), style=_ROW))
            return
        moves = {f"go {number - 1}": "Previous"} if number > 1 else {}
        moves |= {f"go {number + 1}": "Next", "go 0": "Leave"} if number < len(LESSONS) else {"go 0": "Leave"}
        title = tag("b", f"Lesson {number} of {len(LESSONS)}: {lesson.title}")
        head = tag("div", title, tag("span", buttons(moves)), style=_ROW)
        self.layout.show(tag("div.note", head, self._body(lesson), id="lesson", style="display:block;padding:4px 12px"))

    def _body(self, lesson: Lesson) -> Markup:
        course = self._course
        if not (finding := course.finding):
            options = {f"predict {i}": option for i, option in enumerate(lesson.options)}
            chosen = f"predict {course.prediction}" if course.is_on_show else ""
            hint = "The answer comes when the run ends." if chosen else "Predict, and it runs."
            return joined(tag("p", lesson.question), buttons(options, chosen), tag("span.muted", " ", hint))
        option, figures = finding
        came = lesson.options[option]
        verdict = f"Right: “{came}”." if option == course.prediction else f"Not quite: the run says “{came}”."
        unusual = f"That is unusual: most seeds give “{lesson.options[lesson.usual]}”."
        return joined(
            tag("p", tag("b", verdict), " ", figures, role="status"),
            tag("p", lesson.moral if option == lesson.usual else unusual),
        )
