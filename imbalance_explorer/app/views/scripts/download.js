export function render({model, el}) {
  el.innerHTML = `<div class="ie"><button class="strong"></button></div>`
  const button = el.querySelector("button")
  const show = () => Object.assign(button, {textContent: model.label, disabled: model.is_off})
  button.onclick = () => model.send_msg("make")
  model.on("is_off", show)
  model.on("msg:custom", ({name, contents}) => {
    const text = atob(contents), bytes = new Uint8Array(text.length)
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i)
    const href = URL.createObjectURL(new Blob([bytes]))
    Object.assign(document.createElement("a"), {href, download: name}).click()
    setTimeout(() => URL.revokeObjectURL(href), 60000)
  })
  show()
}
