/* exported announce, copyText, make, makeButton, makeSwatch */

/** In milliseconds. */
const COPIED_NOTICE = 1500;

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children Strings stay text.
 * @returns {HTMLElement}
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} className
 * @param {(event: MouseEvent) => void} action
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function makeButton(className, action, ...children) {
  const button = make("button", className, ...children);
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {string} colorName
 * @returns {HTMLElement}
 */
function makeSwatch(colorName) {
  const swatch = make("span", "swatch");
  swatch.style.background = `var(--${colorName})`;
  return swatch;
}

const announcer = make("div", "announcer");
announcer.setAttribute("aria-live", "polite");
document.querySelector("main")?.append(announcer);

/** @param {string} text For a screen reader to say. */
function announce(text) {
  announcer.textContent = text;
}

/**
 * A page served over plain HTTP has no clipboard, so there the reader gets the text to copy.
 * @param {string} text
 * @param {EventTarget | null} button Says for a moment that it is done.
 */
async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    prompt("Copy this:", text);
    return;
  }
  announce("Copied");
  if (button instanceof HTMLElement) {
    button.classList.add("is-done");
    setTimeout(() => button.classList.remove("is-done"), COPIED_NOTICE);
  }
}
