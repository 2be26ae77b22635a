/* Starts everything. It is the last of the page's scripts. */
/* global enlivenChart, enlivenTable, hideTooltip, makeButton, THEME_CHANGED */

function addThemeSwitch() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => getComputedStyle(root).colorScheme === "dark";
  const button = makeButton("theme", () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    document.dispatchEvent(new Event(THEME_CHANGED));
  });
  const label = () => button.replaceChildren(isDark() ? "Light" : "Dark");
  system.addEventListener("change", () => document.dispatchEvent(new Event(THEME_CHANGED)));
  document.addEventListener(THEME_CHANGED, label);
  label();
  document.querySelector("nav")?.append(button);
}

/** Marks the link of the last section that starts in the upper third of the window. */
function markCurrentSection() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.filter((link) => {
    const section = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
    return section !== null && section.getBoundingClientRect().top < innerHeight / 3;
  }).pop();
  links.forEach((link) => link.setAttribute("aria-current", String(link === current)));
}

addThemeSwitch();
document.querySelectorAll("figure.chart").forEach(enlivenChart);
document.querySelectorAll("figure").forEach(enlivenTable);
addEventListener("scroll", () => {
  hideTooltip();
  markCurrentSection();
}, { passive: true });
markCurrentSection();
