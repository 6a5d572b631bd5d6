// A click on the plane. Bokeh's own selection takes overlapping points together, and clears on a miss.
const REACH = 10, OVERLAP = 5  // pixels
const view = cb_context.index.find_one(plot), {x_scale, y_scale} = view.frame
const {fnr, fpr, name, label} = members.data, {sx, sy} = cb_obj
const places = Array.from(name, (_, i) => [x_scale.compute(fnr[i]), y_scale.compute(fpr[i])])
const from = ([x, y]) => places.map(([px, py]) => Math.hypot(px - x, py - y))
const away = from([sx, sy]), least = Math.min(...away)
if (least > REACH) return

const toggle = (member) => members.tags = [member, (members.tags[1] ?? 0) + 1]
const crowd = from(places[away.indexOf(least)]).flatMap((distance, i) => (distance <= OVERLAP ? [i] : []))
if (crowd.length === 1) return void toggle(name[crowd[0]])

const make = (tag, parent, settings) => parent.appendChild(Object.assign(document.createElement(tag), settings))
const list = make("div", document.body, {popover: "auto", role: "group", ariaLabel: "Members at this point"})
const corner = view.canvas_view.el.getBoundingClientRect(), isPicked = (i) => picked.data.name.includes(name[i])
list.style.cssText = "margin: 0; inset: auto; padding: 8px 12px; max-height: 260px; max-width: 90vw; overflow: auto;" +
  "border: 1px solid gray; border-radius: 6px; font: 13px/1.8 Roboto, Helvetica, Arial, sans-serif; box-shadow: 0 2px 10px #0005"
make("b", list, {textContent: `${crowd.length} members are here`})
const boxes = crowd.sort((a, b) => isPicked(b) - isPicked(a)).map((i) => {
  const row = make("label", make("div", list))
  const box = make("input", row, {type: "checkbox", checked: isPicked(i), onchange: () => toggle(name[i])})
  row.append(` ${label[i]}`)
  return box
})
list.ontoggle = (event) => event.newState === "closed" && list.remove()
// Later, or the click that opens it would also dismiss it.
setTimeout(() => {
  list.showPopover()
  list.style.left = `${Math.max(4, Math.min(corner.x + sx + 12, innerWidth - list.offsetWidth - 4))}px`
  list.style.top = `${Math.max(4, Math.min(corner.y + sy - 12, innerHeight - list.offsetHeight - 4))}px`
  boxes[0].focus()
})
