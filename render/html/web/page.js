/* Starts everything. It is the last of the page's scripts. */
/* global addThemeSwitch, clearPointers, enlivenChart, enlivenTable, followLinks, make,
   makeLinkButton */

/** Marks the link of the last section that starts in the upper third of the window. */
function markCurrentSection() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.filter((link) => {
    const section = document.getElementById(link.getAttribute("href")?.slice(1) ?? "");
    return section !== null && section.getBoundingClientRect().top < innerHeight / 3;
  }).pop();
  links.forEach((link) => link.setAttribute("aria-current", String(link === current)));
}

/** Paper cannot be unfolded. */
function unfoldForPrinting() {
  const folded = [...document.querySelectorAll("details")].filter((details) => !details.open);
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)),
    { once: true });
}

addThemeSwitch();
for (const figure of document.querySelectorAll("figure")) {
  if (figure.matches(".table")) {
    enlivenTable(figure);
  } else if (figure.querySelector("script") !== null) {
    enlivenChart(figure);
  } else if (figure.id !== "") {
    figure.append(make("div", "tools", makeLinkButton(figure)));
  }
}
followLinks();
addEventListener("keydown", (event) => event.key === "Escape" && clearPointers());
addEventListener("beforeprint", unfoldForPrinting);
addEventListener("scroll", markCurrentSection, { passive: true });
markCurrentSection();
