// Answering by touch: a tile for each choice, or the whole screen as one switch.

import { on, send } from "./connection.js";
import { controls, element, part, pictured } from "./dom.js";

/** @typedef {import("./dom.js").Picture & {answer: string}} Tile */
/** @typedef {{id: number, tiles: Tile[], commands: string[], most: number, secret: boolean}} Choices */

const DOUBLE_TAP_MS = 600; // A second tap so soon must not answer the next question.

/** @type {Choices} */
let choices = { id: 0, tiles: [], commands: [], most: 1, secret: false };
/** @type {string[]} */
let picked = [];
let way = "voice";
let locked = false;

/** @param {string} wanted */
export function setWay(wanted) {
  if (wanted === way) return;
  way = wanted;
  draw();
}

/** One switch cannot pick among several, so those are shown as tiles. */
function isSwitch() {
  return way === "switch" && choices.tiles.length < 2;
}

/** The tiles are made afresh after each pick, so that none keeps a mark of having been touched. */
function draw() {
  const { tiles, commands } = choices;
  const tiled = way !== "voice" && !isSwitch();
  part("play").classList.toggle("tiled", tiled);
  part("play").classList.toggle("switched", isSwitch());
  part("tiles").className = tiles.length <= 4 ? "few" : tiles.length <= 12 ? "some" : "";
  part("tiles").replaceChildren(...(tiled ? tiles.map(button) : []));
  for (const each of controls("#commands button")) each.hidden = !commands.includes(each.value);
  part("secret").hidden = !(tiled && choices.secret);
  part("picks").textContent = String(choices.most - picked.length);
  part("switch").hidden = !isSwitch();
  part("switch").replaceChildren(...(tiles.length ? face(tiles[0]) : resting()));
  lock(locked);
  keepFocus();
}

/** @param {Tile} tile */
function face({ word, emoji }) {
  return pictured({ word, emoji: emoji || [...word][0].toUpperCase() });
}

/** What a press would do while the host is paused or asleep. */
function resting() {
  return controls("#commands button:not([hidden])").map((each) => each.textContent ?? "");
}

/** @param {Tile} tile */
function button(tile) {
  const made = element("button", "", ...face(tile));
  made.onclick = () => {
    if (locked) return;
    picked.push(tile.answer);
    if (picked.length >= choices.most) tap(...picked.splice(0));
    if (choices.secret || choices.most > 1) draw();
    ignoreBounce();
  };
  return made;
}

/** @param {...string} answers */
function tap(...answers) {
  send({ type: "tap", id: choices.id, answers });
}

/** @param {string | undefined} answer */
function tapOnce(answer) {
  if (locked || !answer) return;
  tap(answer);
  ignoreBounce();
}

function press() {
  tapOnce(choices.tiles[0]?.answer ?? choices.commands[0]);
}

function ignoreBounce() {
  lock(true);
  setTimeout(lock, DOUBLE_TAP_MS, false);
}

/** @param {boolean} wanted */
function lock(wanted) {
  locked = wanted;
  for (const each of controls("#tiles button, #commands button")) each.setAttribute("aria-disabled", `${locked}`);
}

/** The focus is lost with the old tiles, and a keyboard or a screen reader needs it on the new ones. */
export function keepFocus() {
  if (document.activeElement?.getClientRects().length && document.activeElement !== document.body) return;
  controls("#play button, #start").find((each) => each.offsetParent)?.focus({ preventScroll: !locked });
}

on("choices", (message) => {
  choices = message;
  picked = [];
  draw();
});

for (const each of controls("#commands button")) each.onclick = () => tapOnce(each.value);
// A hand that presses and slides makes no click, so the switch acts as it is touched.
part("switch").onpointerdown = press;
part("switch").onclick = (event) => event.detail === 0 && press();
document.addEventListener("keydown", (event) => {
  if (![" ", "Enter"].includes(event.key) || !part("play").offsetParent) return;
  const onSwitch = isSwitch() && [document.body, part("switch")].some((each) => each === event.target);
  if (event.repeat || onSwitch) event.preventDefault(); // A key that is held down answers once.
  if (onSwitch && !event.repeat) press();
});
part("play").oncontextmenu = (event) => event.preventDefault();
