// Re-scores the ensemble in the browser. The formulas and the rules' members arrive as data.
function startPicker(data, doc) {
  const $ = (id) => document.getElementById(id), model = (name) => doc.get_model_by_name(name)
  const boxes = [...document.querySelectorAll("#members input")]
  for (const part of Object.values(data.parts)) {
    const text = atob(part.scores), bytes = new Uint8Array(text.length)
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i)
    part.scores = new Uint16Array(bytes.buffer)
  }
  const unary = {sqrt: Math.sqrt, log: Math.log, exp: Math.exp, abs: Math.abs}
  const binary = {
    "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => (a === 0 && b === 0 ? 0 : a / b),
    "**": Math.pow, min: Math.min, max: Math.max,
  }
  let picked, threshold

  function evaluate(program, counts) {
    const stack = []
    for (const [step, number] of program) {
      if (step in binary) stack.push(binary[step](...stack.splice(-2)))
      else if (step in unary) stack.push(unary[step](stack.pop()))
      else stack.push(step === "number" ? number : counts[step])
    }
    return stack[0]
  }

  // The positives' scores come first. `kept` is how many of each class's `rows` the file holds.
  function count({scores, rows, kept}) {
    const size = kept[0] + kept[1], sums = new Uint32Array(size), called = [0, 0]
    for (const name of picked) {
      const start = data.names.indexOf(name) * size
      for (let i = 0; i < size; i++) sums[i] += scores[start + i]
    }
    for (let i = 0; i < size; i++) called[+(i >= kept[0])] += sums[i] / (picked.size * data.scale) >= threshold
    const [TP, FP] = called.map((n, i) => (n * rows[i]) / kept[i])
    return {TP, FP, FN: rows[0] - TP, TN: rows[1] - FP}
  }

  function show() {
    const onTest = $("on-test")?.checked, own = count(data.parts.in_sample), counts = onTest ? count(data.parts.test) : own
    for (const cell of document.querySelectorAll("#picked [data-metric]")) {
      cell.textContent = picked.size ? evaluate(data.programs[cell.dataset.metric], counts).toFixed(3) : "–"
    }
    $("picked-title").textContent = `${picked.size} members, scored on ${onTest ? "the test rows" : "the out-of-fold rows that chose them"}`
    $("threshold-value").textContent = threshold.toFixed(3)
    $("threshold").value = threshold
    for (const box of boxes) box.checked = picked.has(box.value)
    const members = model("members").data, column = (value) => ({fnr: value("fnr"), fpr: value("fpr")})
    const ofPicked = (key) => [...members[key]].filter((_, i) => picked.has(members.name[i]))
    model("picked").data = {...column(ofPicked), name: ofPicked("name")}
    model("own").data = column((rate) => (picked.size ? [evaluate(data.programs[rate], own)] : []))
  }

  function use(name) {
    picked = new Set(data.choices[name].members)
    threshold = data.choices[name].threshold
    model("box").visible = name === "TB"
    show()
  }

  function toggle(name) {
    if (!picked.delete(name)) picked.add(name)
    show()
  }

  model("members").properties.tags.change.connect(() => toggle(model("members").tags[0]))
  for (const box of boxes) box.onchange = () => toggle(box.value)
  for (const button of document.querySelectorAll("[data-choice]")) button.onclick = () => use(button.dataset.choice)
  $("threshold").oninput = (event) => { threshold = +event.target.value; show() }
  $("on-test")?.addEventListener("change", show)
  use(Object.keys(data.choices)[0])
}
