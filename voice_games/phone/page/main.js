// Pairing, Start, and which part of the page is on show.

import "./board.js";
import { setWay } from "./choices.js";
import { connect, on, pair, send } from "./connection.js";
import { controls, field, part, showOnly } from "./dom.js";
import { closePanel } from "./panel.js";
import { start } from "./sound.js";

const now = { link: "", sound: "off", microphone: "unasked", sounding: false, offering: false, status: "" };
/** How this device is used. It is kept here, since the next device may be used another way. */
const chosen = { way: "voice", watch: false, ...JSON.parse(localStorage.getItem("screen") ?? "{}") };

/** With no microphone there must still be a way to answer. */
function way() {
  return chosen.way === "voice" && now.sound === "on" && now.microphone !== "on" ? "pictures" : chosen.way;
}

function show() {
  const paired = ["connected", "reconnecting", "ended"].includes(now.link);
  const here = now.sound === "on";
  const playing = here || (now.sounding && now.link === "connected" && now.sound !== "taken" && isUsed());
  part("pairing").hidden = paired || !now.link;
  part("welcome").hidden = !paired || playing;
  part("play").hidden = !paired || !playing;
  part("hold").hidden = !paired;
  field("start").disabled = now.link !== "connected";
  part("play").classList.toggle("watched", chosen.watch);
  part("play").classList.toggle("dark", way() === "voice" && !chosen.watch);

  const status = now.status === "listening" && here && now.microphone !== "on" ? "waiting" : now.status;
  part("status").dataset.status = status;
  showOnly("status", status);
  showOnly("notices", notice(playing));
  part("offer").hidden = notice(playing) !== now.microphone;
}

/** A second device may be the tiles or the board, while the first listens. */
function isUsed() {
  return chosen.watch || chosen.way !== "voice";
}

/** @param {boolean} playing */
function notice(playing) {
  if (now.link !== "connected") return now.link;
  if (now.sound === "on") return now.offering ? now.microphone : "";
  if (playing || !now.sounding) return "";
  return now.sound === "taken" ? "taken" : "elsewhere";
}

function apply() {
  for (const radio of controls("#way input")) radio.checked = radio.value === chosen.way;
  field("watch").checked = chosen.watch;
  send({ type: "way", way: way() });
  setWay(way());
  show();
}

/** @param {{way?: string, watch?: boolean}} changes */
function choose(changes) {
  localStorage.setItem("screen", JSON.stringify(Object.assign(chosen, changes)));
  now.offering = false;
  if (now.sound === "taken") now.sound = "off";
  apply();
}

/** @param {string} [code] */
async function join(code) {
  const outcome = await pair(code);
  if (outcome === "paired") return connect();
  now.link = outcome;
  show();
}

on("link", ({ state }) => {
  now.link = state;
  if (state === "unpaired") closePanel();
  apply();
});
on("sound", ({ state, microphone }) => {
  const news = microphone !== now.microphone;
  Object.assign(now, { sound: state, microphone });
  if (news) now.offering = microphone !== "on" && chosen.way === "voice";
  apply();
});
on("devices", ({ sounding }) => {
  now.sounding = sounding;
  show();
});
on("status", ({ status }) => {
  now.status = status;
  show();
});

part("start").onclick = start;
part("pairing").onsubmit = (event) => {
  event.preventDefault();
  join(field("code").value);
  field("code").value = "";
};
for (const each of controls("#way input, #offer button")) each.onclick = () => choose({ way: each.value });
field("watch").onchange = () => choose({ watch: field("watch").checked });
part("tiles").addEventListener("click", () => {
  now.offering = false;
  show();
});
join();
