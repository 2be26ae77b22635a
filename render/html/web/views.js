/* Links to a block as the reader sees it, and the way back to the page as it was written. A link
   ends in "#ANCHOR?VIEW". One within the page has "#ANCHOR", and its view in data-view, so that it
   also works without scripts. */
/* global copyText, makeButton */
/* exported addBlock, followLinks, makeLinkButton, viewChanged */

/** @type {Map<Element, Block>} */
const blocks = new Map();

const resetButton = makeButton("control reset", () => {
  blocks.forEach((block) => block.showView(new URLSearchParams()));
  history.replaceState(null, "", location.href.replace(/(#[^?]*)\?.*/, "$1"));
}, "Reset view");

/**
 * @param {Element} figure
 * @param {Block} block
 */
function addBlock(figure, block) {
  blocks.set(figure, block);
}

/** Offers the reset for as long as there is anything to reset. */
function viewChanged() {
  resetButton.hidden = [...blocks.values()].every((block) => String(block.readView()) === "");
}

/**
 * @param {HTMLElement} figure
 * @returns {HTMLElement}
 */
function makeLinkButton(figure) {
  const button = makeButton("control link", () => {
    const view = String(blocks.get(figure)?.readView() ?? "");
    const anchor = figure.id || figure.closest("section")?.id;
    copyText(`${location.href.replace(/#.*/, "")}#${anchor}${view && "?"}${view}`, button);
  }, "Link");
  button.title = "Copy a link to this, as it is shown now";
  return button;
}

function showLinkedView() {
  const [, anchor = "", view] = /^#([^?]*)(?:\?(.*))?/.exec(location.hash) ?? [];
  const target = document.getElementById(anchor);
  document.querySelector("figure.pointed")?.classList.remove("pointed");
  if (target !== null && view !== undefined) {
    const figure = target.matches("figure") ? target : target.querySelector("figure") ?? target;
    const part = blocks.get(figure)?.showView(new URLSearchParams(view));
    figure.classList.add("pointed");
    figure.scrollIntoView();
    part?.scrollIntoView({ block: "nearest" });
    figure.tabIndex = -1;
    figure.focus({ preventScroll: true });
  }
}

function followLinks() {
  for (const link of document.querySelectorAll("a[data-view]")) {
    link.setAttribute("href", `${link.getAttribute("href")}?${link.getAttribute("data-view")}`);
    // The address does not change if the reader follows the same link again.
    link.addEventListener("click", () =>
      link.getAttribute("href") === location.hash && showLinkedView());
  }
  addEventListener("hashchange", showLinkedView);
  document.querySelector("main")?.append(resetButton);
  viewChanged();
  showLinkedView();
}
