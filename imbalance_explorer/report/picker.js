// Re-scores the ensemble in the browser. The formulas and the rules' members arrive as data.
function startPicker(data, doc) {
  const $ = (id) => document.getElementById(id), model = (name) => doc.get_model_by_name(name)
  const boxes = [...document.querySelectorAll("#members input")], buttons = document.querySelectorAll("[data-choice]")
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
  let choice, picked, threshold, isEdited
  const logOdds = Float64Array.from({length: data.scale + 1}, (_, s) =>
    Math.log((s / data.scale + data.margin) / (1 - s / data.scale + data.margin)))

  function evaluate(program, counts) {
    const stack = []
    for (const [step, number] of program) {
      if (step in binary) stack.push(binary[step](...stack.splice(-2)))
      else if (step in unary) stack.push(unary[step](stack.pop()))
      else stack.push(step === "number" ? number : counts[step])
    }
    return stack[0]
  }

  // As in Python: under Auto a member keeps its weight, and one that had none gets the average.
  function weights() {
    const {weights: own} = data.weighing, average = 1 / own.filter(Boolean).length
    const raw = [...picked].map((name) => (choice.isWeighted ? own[data.names.indexOf(name)] || average : 1))
    const total = raw.reduce((sum, weight) => sum + weight, 0)
    return new Map([...picked].map((name, i) => [name, raw[i] / total]))
  }

  // The positives' scores come first. `kept` is how many of each class's `rows` the file holds.
  function count(part) {
    if (!isEdited) return choice.counts[part]
    const {scores, rows, kept} = data.parts[part], {slopes, offsets} = data.weighing
    const size = kept[0] + kept[1], sums = new Float64Array(size), called = [0, 0]
    for (const [name, weight] of weights()) {
      const m = data.names.indexOf(name), own = scores.subarray(m * size)
      for (let i = 0; i < size; i++) sums[i] += choice.isWeighted ? weight * (slopes[m] * logOdds[own[i]] + offsets[m]) : own[i]
    }
    const score = (sum) => (choice.isWeighted ? 1 / (1 + Math.exp(-sum)) : sum / (picked.size * data.scale))
    for (let i = 0; i < size; i++) called[+(i >= kept[0])] += score(sums[i]) >= threshold
    const [TP, FP] = called.map((n, i) => (n * rows[i]) / kept[i])
    return {TP, FP, FN: rows[0] - TP, TN: rows[1] - FP}
  }

  function show() {
    const onTest = $("on-test")?.checked, own = count("validation"), counts = onTest ? count("test") : own
    for (const cell of document.querySelectorAll("#picked [data-metric]")) {
      cell.textContent = picked.size ? evaluate(data.programs[cell.dataset.metric], counts).toFixed(3) : "–"
    }
    const rows = onTest ? "on the test rows" : isEdited || choice.flatters ? "picked on these rows, which flatters" : "cross-fitted"
    $("picked-title").textContent = `${isEdited ? "Your edit" : choice.label}: ${picked.size} members, ${rows}`
    const {TP, FP, FN, TN} = counts, shares = weights()
    $("flagged").textContent = `${(100 * (TP + FP) / (TP + FP + FN + TN)).toFixed(1)}%`
    $("threshold").value = threshold
    for (const box of boxes) box.checked = picked.has(box.value)
    for (const button of buttons) button.ariaPressed = !isEdited && data.choices[button.dataset.choice] === choice
    for (const cell of document.querySelectorAll("[data-weight]")) {
      cell.textContent = picked.has(cell.dataset.weight) ? `${Math.round(100 * shares.get(cell.dataset.weight))}%` : ""
    }
    const members = model("members").data, column = (value) => ({fnr: value("fnr"), fpr: value("fpr")})
    const ofPicked = (key) => [...members[key]].filter((_, i) => picked.has(members.name[i])), name = ofPicked("name")
    model("picked").data = {...column(ofPicked), name, weight: name.map((member) => shares.get(member))}
    model("own").data = column((rate) => (picked.size ? [evaluate(data.programs[rate], own)] : []))
  }

  function use(index) {
    choice = data.choices[index]
    picked = new Set(choice.members)
    threshold = choice.threshold
    model("box").visible = choice.label === "TB"
    edited()
  }

  function toggle(name) {
    if (!picked.delete(name)) picked.add(name)
    edited()
  }

  function edited() {
    isEdited = threshold !== choice.threshold || picked.size !== choice.members.length || choice.members.some((name) => !picked.has(name))
    show()
  }

  model("members").properties.tags.change.connect(() => toggle(model("members").tags[0]))
  for (const box of boxes) box.onchange = () => toggle(box.value)
  for (const button of buttons) button.onclick = () => use(button.dataset.choice)
  $("threshold").oninput = (event) => { threshold = +event.target.value; edited() }
  $("on-test")?.addEventListener("change", show)
  use(0)
}
