export function render({model, el}) {
  const make = (name, parent, settings) => parent.appendChild(Object.assign(document.createElement(name), settings))
  const bar = make("div", el, {className: "tabs"}), tabs = []
  for (const [title, pages] of model.groups) {
    const group = make("div", bar, {role: "tablist", ariaLabel: title})
    make("span", group, {textContent: title, ariaHidden: "true"})
    for (const [value, textContent] of pages) {
      tabs.push(make("button", group, {role: "tab", value, textContent, onclick: () => model.value = value}))
    }
  }
  bar.onkeydown = (event) => {
    const step = {ArrowLeft: -1, ArrowRight: 1}[event.key]
    if (step) tabs.at((tabs.indexOf(event.target) + step) % tabs.length).focus()
  }
  const mark = () => tabs.forEach((tab) => tab.ariaSelected = tab.value === model.value)
  model.on("value", mark)
  mark()
}
