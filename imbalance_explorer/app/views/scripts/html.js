// Late, so that what is replaced at once does not flicker.
const FADED = {opacity: 0.3, transition: "opacity 0.1s 0.15s"}, SHARP = {opacity: 1, transition: "none"}

export function render({model, el}) {
  const tick = () => el.querySelectorAll("input").forEach((box) => box.checked = model.ticked.includes(box.value))
  function draw() {
    // Whoever works by keyboard, or has scrolled a list, keeps their place.
    const focused = el.getRootNode().activeElement?.value, scrolled = el.querySelector(".scroll")?.scrollTop
    const unfolded = [...el.querySelectorAll("details")].map((fold) => fold.open)
    el.innerHTML = `<div class="ie">${model.html}</div>`
    el.querySelectorAll("details").forEach((fold, i) => fold.open = unfolded[i])
    tick()
    if (scrolled) el.querySelector(".scroll")?.scrollTo(0, scrolled)
    if (focused) [...el.querySelectorAll("button, input")].find((control) => control.value === focused)?.focus({preventScroll: true})
  }
  el.style.display = "block"
  el.addEventListener("change", (event) => model.send_msg(event.target.value))
  el.addEventListener("click", (event) => event.target.matches("button") && model.send_msg(event.target.value))
  model.on("html", draw)
  model.on("is_faded", () => Object.assign(el.style, model.is_faded ? FADED : SHARP))
  model.on("ticked", tick)
  draw()
}
