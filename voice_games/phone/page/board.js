// The board and the captions.

import { on } from "./connection.js";
import { element, part, pictured } from "./dom.js";

/** @typedef {import("./dom.js").Picture} Picture */
/** @typedef {{label: Picture, note: Picture, colour: string, pieces: Picture[]}} Cell */
/** @typedef {{title: string, sentences: string[], rows: {heading: Picture, cells: Cell[]}[]}} Board */
/** @typedef {{number: number, text: string, heard: boolean}} Caption */

/** @type {Map<string, HTMLElement>} */
let captions = new Map();

/**
 * @param {string} className
 * @param {Picture} picture
 */
function thing(className, picture) {
  return picture.word ? [element("span", className, ...pictured(picture))] : [];
}

/** @param {Cell} cell */
function drawCell({ label, note, colour, pieces }) {
  // A bare stone bears its colour's name, for those who cannot tell colours apart.
  const named = label.word && label.word !== colour ? label : { word: colour, emoji: "" };
  const inside = [...thing("thing", named), ...thing("thing note", note)];
  const standing = pieces.flatMap((piece) => thing("piece", piece));
  const made = element("div", note.word ? "cell noted" : "cell", ...inside, ...standing);
  made.dataset.colour = colour;
  return made;
}

on("board", (/** @type {Board} */ { title, sentences, rows }) => {
  const drawn = rows.map((row) => element("div", "cells", ...thing("heading", row.heading), ...row.cells.map(drawCell)));
  const body = rows.length ? drawn : sentences.map((sentence) => element("p", "", sentence));
  part("board").replaceChildren(...(title ? [element("h2", "", title), ...body] : []));
});

// Lines that are already there stay in place, so that a screen reader reads only the new ones.
on("captions", (/** @type {{lines: Caption[]}} */ { lines }) => {
  const old = captions;
  captions = new Map();
  for (const { number, text, heard } of lines) {
    const key = `${number} ${text}`;
    captions.set(key, old.get(key) ?? part("captions").appendChild(element("p", heard ? "heard" : "", text)));
    old.delete(key);
  }
  old.forEach((line) => line.remove());
});
