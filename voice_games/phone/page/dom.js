// Small helpers for the views. Words only ever go in as text.

/** @typedef {{word: string, emoji: string}} Picture */

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function field(id) {
  return /** @type {HTMLInputElement} */ (part(id));
}

/**
 * @param {string} selector
 * @returns {HTMLInputElement[]} buttons, lists and inputs, which all have a value
 */
export function controls(selector) {
  return Array.from(document.querySelectorAll(selector));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * Shows those of a part's sentences that have these names, and hides the rest.
 * @param {string} id
 * @param {...string} names
 */
export function showOnly(id, ...names) {
  for (const each of controls(`#${id} [data-name]`)) each.hidden = !names.includes(each.dataset.name ?? "");
}

/**
 * A picture over its word. A screen reader gets the word alone.
 * @param {Picture} picture
 */
export function pictured({ word, emoji }) {
  const [first, second] = emoji.split(" ");
  const drawn = emoji.endsWith(".svg") ? Object.assign(new Image(), { src: emoji, draggable: false }) : null;
  const picture = element("span", second ? "picture pair" : "picture", drawn ?? first + (second ?? ""));
  picture.setAttribute("aria-hidden", "true");
  return [picture, element("span", /\S{9}/.test(word) ? "word long" : "word", word)];
}
