/* Light or dark, and the colours of whichever it is. */
/* global makeButton */
/* exported addThemeSwitch, themeColor, THEME_CHANGED */

const THEME_CHANGED = "theme-changed";
const THEME_KEY = "perfreport-theme";

/** @type {Map<string, string>} */
const themeColors = new Map();

/**
 * @param {string} name A custom property of the style sheet, without its dashes.
 * @returns {string}
 */
function themeColor(name) {
  const color = themeColors.get(name) ??
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  themeColors.set(name, color);
  return color;
}

/**
 * A sandboxed page, as CI servers show them, has no storage.
 * @param {string} [theme] To be remembered.
 * @returns {string | null} What is remembered.
 */
function rememberTheme(theme) {
  try {
    if (theme !== undefined) {
      localStorage.setItem(THEME_KEY, theme);
    }
    return localStorage.getItem(THEME_KEY);
  } catch {
    return null;
  }
}

function addThemeSwitch() {
  const root = document.documentElement;
  const isDark = () => getComputedStyle(root).colorScheme === "dark";
  const button = makeButton("control theme", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    rememberTheme(root.dataset.theme);
    follow();
  });
  const follow = () => {
    themeColors.clear();
    button.replaceChildren(isDark() ? "Light" : "Dark");
    document.dispatchEvent(new Event(THEME_CHANGED));
  };
  const remembered = rememberTheme();
  if (remembered !== null) {
    root.dataset.theme = remembered;
  }
  matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", follow);
  addEventListener("afterprint", follow);
  follow();
  document.querySelector("nav")?.append(button);
}
