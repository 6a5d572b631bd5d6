// A ticket is spent by the time that the page loads, and must not stay in a link.
history.replaceState(null, "", location.href.replace(/[?&]resume=[^&]*/, ""))

// Panel does not follow Back and Forward, and adds to the history even an address that came from it.
const push = history.pushState.bind(history)
history.pushState = (state, title, url) => new URL(url, location).href == location.href || push(state, title, url)
const rootOf = (test) => window.Bokeh?.documents[0]?.roots().find(test)
addEventListener("popstate", () => rootOf((root) => root.type.endsWith(".Location")).search = location.search)

function usePage(page) {
  const useTheme = () => {
    document.documentElement.style.colorScheme = page.dark_theme ? "dark" : "light"
    document.cookie = `${themeCookie}=${page.dark_theme ? "dark" : "light"}; max-age=31536000; samesite=lax`
  }
  useTheme()
  page.properties.dark_theme.change.connect(() => {
    useTheme()
    history.replaceState(null, "", location.href.replace(/([?&])theme=[^&]*&?/, "$1").replace(/[?&]$/, ""))
  })
  // On a phone the controls cover the page, so they start closed.
  const phone = matchMedia("(max-width: 599px)")
  if (phone.matches) page.sidebar_open = false
  phone.onchange = () => page.sidebar_open = !phone.matches
}

const waiting = setInterval(() => {
  const page = rootOf((root) => root.class_name === "Page")
  if (page) {
    clearInterval(waiting)
    usePage(page.data)
  }
}, 10)
