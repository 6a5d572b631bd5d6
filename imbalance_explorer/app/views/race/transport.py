"""Play, Step and Reset, with the epoch."""

import param

from imbalance_explorer.app.state.train import TrainState
from imbalance_explorer.app.views.internals import Component
from imbalance_explorer.plots.markup import CSS


class Transport(Component):
    """Plain buttons that only follow the state. A press says which it was, so a late Pause cannot restart a run."""

    STYLES = (
        CSS
        + """
    .ie {display: flex; flex-wrap: wrap; gap: 4px; align-items: center}
    .ie button {display: inline-flex; gap: 8px; align-items: center; justify-content: center; padding: 7px 14px}
    .ie button:first-child {width: 100px; color: light-dark(white, black); background: var(--accent); border: 0}
    .ie svg {width: 16px; height: 16px; fill: currentColor}
    """
    )
    SCRIPT = """
    const ICONS = {
      Play: "M4 2v12l10-6z",
      Pause: "M3 2h4v12H3zM9 2h4v12H9z",
      Step: "M2 3v10l8-5zM11 3h2v10h-2z",
      Reset: "M8 3V0L3 4l5 4V5a4 4 0 1 1-4 4H2a6 6 0 1 0 6-6z",
    }

    export function render({model, el}) {
      el.innerHTML = `<div class="ie">${"<button></button>".repeat(3)}
        <span>Epoch <b id="epoch"></b> of <span></span></span></div>`
      const buttons = el.querySelectorAll("button"), [epoch, epochs] = el.querySelectorAll("span > *")
      function draw() {
        [model.playing ? "Pause" : "Play", "Step", "Reset"].forEach((name, i) => {
          if (buttons[i].value == name) return
          buttons[i].value = name
          buttons[i].innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>${name}`
        })
        buttons[1].disabled = model.epoch >= model.epochs
        epoch.textContent = model.epoch.toLocaleString("en")
        epochs.textContent = model.epochs.toLocaleString("en")
      }
      buttons.forEach((button) => button.addEventListener("click", () => model.send_msg(button.value)))
      for (const name of ["playing", "epoch", "epochs"]) model.on(name, draw)
      draw()
    }
    """

    playing = param.Boolean(False)
    epoch = param.Integer(0)
    epochs = param.Integer(0)

    def __init__(self, state: TrainState) -> None:
        super().__init__(playing=state.playing, sizing_mode="stretch_width", min_width=300, margin=(2, 4))
        self._actions = {"Play": state.play, "Pause": state.pause, "Step": state.step, "Reset": state.reset}
        state.param.watch(lambda _: self.param.update(playing=state.playing), "playing")

    def receive(self, message: object) -> None:
        if action := self._actions.get(str(message)):
            action()
