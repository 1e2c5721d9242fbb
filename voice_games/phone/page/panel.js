// The grown-up's panel. It shows what the host reports, and sends what is asked for.

import { checkSound } from "./check.js";
import { keepFocus } from "./choices.js";
import { on, send } from "./connection.js";
import { controls, field, part } from "./dom.js";

/**
 * @typedef {{players: [string, string][], packs: string[], games: Record<string, string[]>}
 *   & Record<string, unknown>} Settings
 */

const HOLD_MS = 1200;
const LONGEST_LIST = 20000; // Whatever its letters, so long a list fits in one message.
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {Settings} */
let settings = { players: [], packs: [], games: {} };
/** @type {{output?: HTMLOutputElement | null, done: string, then?: () => void}[]} */
let awaited = [];
let holding = 0;

function openPanel() {
  letGo();
  main.hidden = true;
  part("panel").hidden = false;
  part("panel-title").focus();
}

export function closePanel() {
  main.hidden = false;
  part("panel").hidden = part("invitation").hidden = true;
  for (const each of document.querySelectorAll("details")) each.open = false;
  keepFocus();
}

function letGo() {
  clearTimeout(holding);
  part("hold").classList.remove("held");
}

/**
 * The answer is shown in the card that asked.
 * @param {Element} from
 * @param {{type: string, [field: string]: unknown}} message
 * @param {() => void} [then] what to do once it has worked
 */
function ask(from, message, then) {
  const output = from.closest(".card")?.querySelector("output");
  for (const each of document.querySelectorAll("output")) each.value = "";
  awaited.push({ output, done: message.type === "request" ? "The host has been told." : "Saved.", then });
  if (!send(message)) answer({ done: false, notes: ["There is no connection, so nothing was changed."] });
}

/** @param {{done: boolean, notes: string[]}} message */
function answer({ done, notes }) {
  const asked = awaited.shift();
  if (done) asked?.then?.();
  else draw();
  if (!asked?.output) return;
  asked.output.className = done ? "" : "bad";
  asked.output.value = [...(done ? [asked.done] : []), ...notes].join("\n");
}

function draw() {
  const games = Object.entries(settings.games).flatMap(([game, ways]) =>
    ways.map((way) => new Option(label(ways.length > 1 ? `${game}, ${way}` : game), `${game}/${way}`)),
  );
  if (!part("game").children.length) part("game").append(...games);
  const packs = settings.packs.map((name) => new Option(label(name), name));
  controls("[data-setting=pack]")[0].replaceChildren(new Option("The usual pictures", ""), ...packs);
  for (const each of controls("[data-setting]")) {
    const value = settings[each.dataset.setting ?? ""];
    if (each.type === "checkbox") each.checked = Boolean(value);
    else each.value = String(value);
    // The settings file may hold a length of time that the list lacks.
    if (!each.value && value) each.append(new Option(`${value} minutes`, String(value), true, true));
  }
  part("play").classList.toggle("dim", settings.mode === "bedtime");
  part("limit").textContent = `${settings.volume_limit}%`;
  const focused = controls("#players select").findIndex((each) => each === document.activeElement);
  part("players").replaceChildren(...settings.players.map(drawPlayer));
  controls("#players select")[focused]?.focus();
}

/** @param {string} name */
function label(name) {
  return name[0].toUpperCase() + name.slice(1).replace(/\.(txt|csv)$/, "").replace(/-/g, " ");
}

/** @param {[string, string]} player */
function drawPlayer([name, level]) {
  const row = document.importNode(/** @type {HTMLTemplateElement} */ (part("player")).content, true);
  const [title, list, remove] = /** @type {HTMLInputElement[]} */ ([...row.querySelectorAll("b, select, button")]);
  title.textContent = name;
  list.value = level;
  list.onchange = () => ask(list, { type: "level", name, level: list.value });
  remove.setAttribute("aria-label", `${remove.textContent} ${name}`);
  remove.onclick = () => ask(remove, { type: "players", names: names().filter((other) => other !== name) });
  return row;
}

function names() {
  return settings.players.map(([name]) => name);
}

on("panel", (message) => {
  settings = message;
  draw();
});
on("answer", answer);
on("link", () => (awaited = []));
on("devices", ({ paired }) => (part("paired").textContent = paired));
on("invitation", ({ address, code, qr }) => {
  part("address").textContent = address;
  part("new-code").textContent = `${code.slice(0, 3)} ${code.slice(3)}`;
  field("qr").src = qr;
  part("invitation").hidden = false;
});

// A keyboard or a screen reader cannot hold, so it opens at once: its click has no count, or its touch no size.
part("hold").onclick = (event) => event.detail === 0 && openPanel();
part("hold").onpointerdown = (event) => {
  letGo();
  part("hold").classList.add("held");
  holding = setTimeout(openPanel, event.width ? HOLD_MS : 0);
};
for (const type of ["pointerup", "pointerleave", "pointercancel"]) part("hold").addEventListener(type, letGo);
// A stray tap must not move the focus here, or the next key would open the panel.
for (const type of ["mousedown", "contextmenu"]) {
  part("hold").addEventListener(type, (event) => event.preventDefault());
}
part("close").onclick = closePanel;
part("panel").onkeydown = (event) => void (event.key === "Escape" && closePanel());

for (const each of controls("[data-setting]")) {
  each.onchange = () => {
    const value = each.type === "checkbox" ? each.checked : each.value + (each.type === "range" ? "%" : "");
    ask(each, { type: "set", name: each.dataset.setting, value });
  };
}
for (const each of controls("[data-request]")) {
  each.onclick = () => {
    const [game, variant] = field("game").value.split("/");
    const minutes = Number(field("minutes").value);
    const request = { type: "request", what: each.dataset.request, game, variant, minutes };
    ask(each, request, () => each.closest("details")?.removeAttribute("open"));
  };
}
part("add").onsubmit = (event) => {
  event.preventDefault();
  const added = field("name").value.split(",");
  ask(part("add"), { type: "players", names: [...names(), ...added] }, () => (field("name").value = ""));
};
part("paste").onsubmit = (event) => {
  event.preventDefault();
  const text = field("words").value;
  if (text.length <= LONGEST_LIST) return ask(part("paste"), { type: "paste", text }, () => (field("words").value = ""));
  awaited.unshift({ output: part("paste").parentElement?.querySelector("output"), done: "" });
  answer({ done: false, notes: [`The list is over ${LONGEST_LIST} characters. Split it into smaller packs.`] });
};
part("check").onclick = () => checkSound(Number(settings.volume_limit), (what) => ask(part("check"), { type: "request", what }));
part("invite").onclick = () => send({ type: "invite" });
part("unpair").onclick = () => send({ type: "unpair", everyone: false });
part("unpair-all").onclick = () => send({ type: "unpair", everyone: true });
