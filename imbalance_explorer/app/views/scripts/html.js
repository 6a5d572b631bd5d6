export function render({model, el}) {
  const tick = () => el.querySelectorAll("input").forEach((box) => box.checked = model.ticked.includes(box.value))
  function draw() {
    // Whoever works by keyboard, or has scrolled a list, keeps their place.
    const focused = el.getRootNode().activeElement?.value, scrolled = el.querySelector(".scroll")?.scrollTop
    el.innerHTML = `<div class="ie">${model.html}</div>`
    tick()
    if (scrolled) el.querySelector(".scroll")?.scrollTo(0, scrolled)
    if (focused) [...el.querySelectorAll("button, input")].find((control) => control.value === focused)?.focus({preventScroll: true})
  }
  el.style.display = "block"
  el.addEventListener("change", (event) => model.send_msg(event.target.value))
  el.addEventListener("click", (event) => event.target.matches("button") && model.send_msg(event.target.value))
  model.on("html", draw)
  model.on("is_faded", () => el.style.opacity = model.is_faded ? 0.3 : 1)
  model.on("ticked", tick)
  draw()
}
