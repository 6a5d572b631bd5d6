export function render({model, el}) {
  el.style.display = "block"
  el.innerHTML = `<div class="ie"><p><button>Copy as Python</button> <span role="status"></span></p><pre></pre></div>`
  const [button, said, pre] = ["button", "span", "pre"].map((name) => el.querySelector(name))
  const show = () => { pre.textContent = model.text; said.textContent = ""; button.disabled = !model.text }

  // Browsers give the clipboard only to pages on HTTPS or on this computer. The older command works anywhere.
  function copyBySelection() {
    const field = document.body.appendChild(Object.assign(document.createElement("textarea"), {value: model.text}))
    field.style.position = "fixed"
    field.select()
    const copied = document.execCommand("copy")
    field.remove()
    button.focus()
    return copied
  }

  button.onclick = async () => {
    const copied = await navigator.clipboard?.writeText(model.text).then(() => true, () => false) || copyBySelection()
    if (!copied) getSelection().selectAllChildren(pre)
    said.textContent = copied ? "Copied." : "The browser would not copy. The script is selected: press Ctrl+C."
  }
  model.on("text", show)
  show()
}
