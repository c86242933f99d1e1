// The light or dark theme: the user's stored preference, or else the system's.

/** Returns undefined if the browser denies storage, as some do for local files. */
function getLocalStorage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** Applies the stored theme. It must run before the first paint to avoid flicker. */
function restoreTheme() {
  const theme = getLocalStorage()?.getItem("theme");
  if (theme) document.documentElement.dataset.theme = theme;
}

/** @param {HTMLElement} button */
function initThemeToggle(button) {
  const { dataset } = document.documentElement;
  const isDark = () =>
    dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  button.hidden = false;
  button.ariaPressed = String(isDark());
  button.onclick = () => {
    dataset.theme = isDark() ? "light" : "dark";
    button.ariaPressed = String(isDark());
    getLocalStorage()?.setItem("theme", dataset.theme);
  };
}
