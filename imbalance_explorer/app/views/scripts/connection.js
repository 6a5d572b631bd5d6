const BEAT = 2000, SLOW = 6000, DEAD = 15000, RETRY = 1000

export function render({model, view}) {
  const banner = document.body.appendChild(Object.assign(document.createElement("div"), {role: "alert", hidden: true}))
  banner.style.cssText = "position: fixed; inset: auto 0 0; z-index: 10000; padding: 14px 20px; text-align: center;" +
    "font: 16px Roboto, Helvetica, Arial, sans-serif; color: white; background: #9c2f00"
  let askedAt = null, closed = false, searching = false, settled = false

  function say(text, action) {
    banner.hidden = !text
    if (banner.firstChild?.data !== text) banner.replaceChildren(text)
    if (action) {
      const button = Object.assign(document.createElement("button"), {textContent: "Reload", onclick: action})
      button.style.cssText = "margin-left: 14px; padding: 4px 14px; font: inherit; cursor: pointer"
      banner.append(button)
    }
  }

  // Asks by plain HTTP whether the server still has this visit. If so, a new page takes it over.
  async function search() {
    if (searching || settled) return
    searching = true
    try {
      const answer = await fetch(`${location.pathname}?probe=${model.ticket}`, {cache: "no-store", signal: AbortSignal.timeout(SLOW)})
      const kept = (await answer.text()).includes(model.kept)
      if (!answer.ok || (!closed && askedAt === null)) return
      settled = true
      if (kept) location.replace(`${location.pathname}${location.search ? `${location.search}&` : "?"}resume=${model.ticket}`)
      else say("The server no longer has this session. Reloading restores its settings, but not an upload or its results.", () => location.reload())
    } catch {
      // Still out of reach.
    } finally {
      searching = false
    }
  }

  function lose() {
    closed = true
    if (!model.ticket) say("The connection to the server is lost, so nothing here responds.", () => location.reload())
    else if (!settled) say("The connection to the server is lost, so nothing here responds. Reconnecting…")
  }

  // A socket can die without closing, when a laptop sleeps or changes network. Any word from the server shows life.
  function alive() {
    askedAt = null
    if (!closed && !settled && navigator.onLine) say("")
  }

  function beat() {
    if (closed) return
    if (askedAt === null) {
      askedAt = Date.now()
      model.send_msg("beat")
    } else if (Date.now() - askedAt > SLOW && !settled) {
      say("The server is not answering. Reconnecting…")
    }
  }

  const {document: session} = view.model
  session.on_event("connection_lost", lose)
  session.on_change((event) => event.sync === false && alive())
  model.on("msg:custom", () => { askedAt = null; if (!closed && !settled) say("") })
  addEventListener("offline", () => closed || say("This computer is offline. Reconnecting…"))
  addEventListener("pagehide", () => closed || settled || model.send_msg("leaving"))
  addEventListener("pageshow", (event) => event.persisted && location.reload())  // Back has revived a page that had left
  const timers = [
    setInterval(beat, BEAT),
    setInterval(() => model.ticket && (closed || (askedAt !== null && Date.now() - askedAt > DEAD)) && search(), RETRY),
  ]
  model.on("remove", () => { timers.forEach(clearInterval); banner.remove() })
}
