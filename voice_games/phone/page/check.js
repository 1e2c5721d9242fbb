// The sound check: it measures for five seconds, and picks the sentences that fit.

import { on } from "./connection.js";
import { field, showOnly } from "./dom.js";
import { chime, diagnostics } from "./sound.js";

const LISTEN_MS = 5000; // as long as the meter remembers
const CHIME_MS = 1200;
const POLL_MS = 250;
const SILENT_DB = -90;
const FAINT_DB = -45;
const CLEAR_DB = 15; // of the voice over the room
const SLOW_MS = 250; // there and back
const LOW_LIMIT = 25;

let sounding = false;
let awake = false;
on("sound", ({ state }) => (sounding = state === "on"));
on("status", ({ status }) => (awake = ["speaking", "listening"].includes(status)));

/** @param {number} milliseconds */
const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * The game waits meanwhile, so that neither the host's voice nor the counting gets in the way.
 * @param {number} volumeLimit
 * @param {(what: string) => void} request
 */
export async function checkSound(volumeLimit, request) {
  const before = diagnostics();
  if (!sounding) return showOnly("findings", "unasked", connection(before, before.drops));
  const pauses = awake;
  field("check").disabled = true;
  showOnly("findings", "wait");
  if (pauses) request("pause");
  for (let quiet = 0, left = 40; quiet < 4 && left; left--) {
    await wait(POLL_MS);
    quiet = diagnostics().playing ? 0 : quiet + 1;
  }
  chime();
  await wait(CHIME_MS);
  if (before.microphone === "on") {
    showOnly("findings", "talk");
    await wait(LISTEN_MS);
  }
  const found = diagnostics();
  const warnings = [found.wakeLock ? "" : "dims", volumeLimit < LOW_LIMIT ? "limited" : ""];
  showOnly("findings", microphone(found), connection(found, before.drops), "playing", ...warnings);
  field("check").disabled = false;
  if (pauses) request("carry_on");
}

/** @param {{microphone: string, loudest: number, floor: number, clipped: boolean}} found */
export function microphone({ microphone, loudest, floor, clipped }) {
  if (microphone !== "on") return microphone;
  if (loudest < SILENT_DB) return "silent";
  if (clipped) return "clipped";
  if (loudest < FAINT_DB) return "faint";
  return loudest - floor < CLEAR_DB ? "noisy" : "good";
}

/**
 * @param {{route: string, roundTripMs: number | null, drops: number}} found
 * @param {number} dropsBefore
 */
export function connection({ route, roundTripMs, drops }, dropsBefore) {
  if (route === "none") return "none";
  return drops > dropsBefore || (roundTripMs ?? 0) > SLOW_MS ? "slow" : "steady";
}
