/* exported make, makeButton, escapeHtml, themeColor, THEME_CHANGED */

const THEME_CHANGED = "theme-changed";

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
 * dygraphs takes its axis labels as markup.
 * @param {string} text
 * @returns {string}
 */
function escapeHtml(text) {
  return make("span", "", text).innerHTML;
}

/**
 * @param {string} name A custom property of the style sheet, without its dashes.
 * @returns {string}
 */
function themeColor(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
