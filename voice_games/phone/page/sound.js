// Makes this device the host's speaker and microphone, and keeps it so through locks and lost connections.

import { emit, link, on, send, sendSound } from "./connection.js";

/** @typedef {"unasked" | "on" | "refused" | "missing" | "busy" | "insecure"} Microphone */
/** @typedef {{recorded: Int16Array, played: Int16Array, begun: number, speech: boolean}} Block */

// The host cancels its own echo. The browser's canceller would also mute a child who talks over the host.
// benchmarks/phone.py measures what each of these does to hearing.
const CAPTURE = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };
/** @type {Record<string, Microphone>} */
const REFUSALS = { NotAllowedError: "refused", SecurityError: "refused", NotFoundError: "missing" };
const APPLE = navigator.vendor.startsWith("Apple");
const SILENCE_DB = -100;
const METERED_BLOCKS = 250; // about five seconds
const WAKE_MS = 2000;

/** @type {{context: AudioContext, output: AudioNode, element: HTMLAudioElement | null} | null} */
let speaker = null;
/** @type {Promise<AudioWorkletNode> | null} */
let loading = null;
/** @type {AudioWorkletNode | null} */
let worklet = null;
/** @type {MediaStreamAudioSourceNode | null} */
let source = null;
/** @type {Microphone} */
let microphone = "unasked";
/** @type {WakeLockSentinel | null} */
let wakeLock = null;
/**
 * It is "ready" from the tap until the host is asked for the sound, and again whenever that is lost.
 * @type {"off" | "opening" | "ready" | "asked" | "on"}
 */
let state = "off";
/** @type {string | null} */
let ticket = null;
/** @type {{level: number, clipped: boolean, playing: boolean, speaking: boolean}[]} */
let meter = [];

/** Call it inside a tap, or the browser allows no sound. */
export async function start() {
  if (state === "opening") return;
  release();
  ticket = null;
  await open();
}

export function stop() {
  release();
  turnOff("off");
}

export function chime() {
  if (!speaker) return;
  const { context, output } = speaker;
  const tone = new OscillatorNode(context, { frequency: 660 });
  const envelope = new GainNode(context, { gain: 0.2 });
  envelope.gain.setTargetAtTime(0, context.currentTime + 0.1, 0.1);
  tone.connect(envelope).connect(output);
  tone.start();
  tone.stop(context.currentTime + 0.8);
}

export function diagnostics() {
  const levels = meter.length ? meter.map((block) => block.level) : [SILENCE_DB];
  const latest = meter.slice(-10);
  return {
    ...link,
    microphone,
    level: Math.max(...levels.slice(-5)),
    loudest: Math.max(...levels),
    floor: Math.min(...levels),
    clipped: meter.some((block) => block.clipped),
    playing: latest.some((block) => block.playing),
    speaking: latest.some((block) => block.speaking),
    running: speaker?.context.state === "running",
    wakeLock: wakeLock?.released === false,
  };
}

async function open() {
  state = "opening";
  // Safari starts sound only inside the tap. Android cancels the echo only of output opened after the microphone.
  if (APPLE) openSpeaker();
  keepAwake();
  const stream = await openMicrophone();
  const { context, output } = openSpeaker();
  loading = loading ?? loadWorklet(context, output);
  worklet = await loading.catch(() => (loading = null));
  closeMicrophone();
  source = stream && context.createMediaStreamSource(stream);
  if (!worklet || state !== "opening") return turnOff("off");
  source?.connect(worklet);
  stream?.getTracks()[0].addEventListener("ended", reopen);
  state = "ready";
  setTimeout(() => {
    if (state === "ready" && !document.hidden && context.state !== "running") turnOff("off");
  }, WAKE_MS);
}

/** A lock, a call or an unplugged headset may have ended the microphone and suspended the speaker. */
function reopen() {
  if (state === "off" || state === "opening") return;
  release();
  if (!document.hidden) open();
}

async function openMicrophone() {
  // An open microphone would be muted by the new one on an iPhone.
  closeMicrophone();
  try {
    const stream = await navigator.mediaDevices.getUserMedia({ audio: CAPTURE });
    microphone = "on";
    return stream;
  } catch (error) {
    microphone = isSecureContext ? (REFUSALS[/** @type {Error} */ (error).name] ?? "busy") : "insecure";
    return null;
  }
}

function closeMicrophone() {
  source?.mediaStream.getTracks().forEach((track) => track.stop());
  source?.disconnect();
  source = null;
}

function openSpeaker() {
  if (!speaker) {
    if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "play-and-record" });
    const context = new AudioContext();
    // While an iPhone records, it plays softly all that is not a media stream.
    const stream = APPLE ? context.createMediaStreamDestination() : null;
    const element = stream && Object.assign(new Audio(), { srcObject: stream.stream });
    speaker = { context, output: stream ?? context.destination, element };
    context.onstatechange = () => context.state !== "running" && state === "on" && reopen();
  }
  // If either is refused, the context stays stopped, and `open` asks for a new tap.
  speaker.context.resume().catch(() => {});
  speaker.element?.play().catch(() => speaker?.context.suspend());
  return speaker;
}

/**
 * @param {AudioContext} context
 * @param {AudioNode} output
 */
async function loadWorklet(context, output) {
  await context.audioWorklet.addModule("worklet.js");
  const node = new AudioWorkletNode(context, "duplex", {
    channelCount: 1,
    channelCountMode: "explicit",
    outputChannelCount: [1],
  });
  node.port.onmessage = ({ data }) => pass(data, context);
  node.connect(output);
  return node;
}

async function keepAwake() {
  if (wakeLock?.released !== false) wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

/**
 * The host is asked for the sound only once blocks are flowing, which shows that it can be played.
 * @param {Block} block
 * @param {AudioContext} context
 */
function pass({ recorded, played, begun, speech }, context) {
  const playing = played.some(Boolean);
  const peak = recorded.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const power = recorded.reduce((sum, sample) => sum + (sample / 32767) ** 2, 0) / recorded.length;
  const level = Math.max(SILENCE_DB, 10 * Math.log10(power));
  meter = [...meter.slice(1 - METERED_BLOCKS), { level, clipped: peak > 32000, playing, speaking: speech }];

  if (state === "ready" && !document.hidden) {
    const latency = Math.min(2, context.baseLatency + (context.outputLatency || 0));
    const request = { type: "start", rate: context.sampleRate, latency, microphone: !!source, ticket };
    if (send(request)) state = "asked";
  } else if (state === "on") {
    const count = source ? recorded.length : 0;
    const block = new Int16Array(4 + count + (playing ? played.length : 0));
    block.set([begun, begun >>> 16, Number(speech), count]);
    if (source) block.set(recorded, 4);
    if (playing) block.set(played, 4 + count);
    sendSound(block.buffer);
  }
}

/** Gives the sound back, which pauses the game. */
function release() {
  if (state === "asked" || state === "on") {
    send({ type: "stop" });
    state = "ready";
  }
  worklet?.port.postMessage({ type: "hush" });
  worklet?.port.postMessage({ type: "dip", dipped: false });
}

/** @param {"off" | "taken"} why */
function turnOff(why) {
  release();
  state = "off";
  closeMicrophone();
  wakeLock?.release();
  emit({ type: "sound", state: why, microphone });
}

on("sound-state", (message) => {
  if (message.state === "on" && state === "asked") {
    state = "on";
    ticket = message.ticket;
    emit({ type: "sound", state: "on", microphone });
  } else if (message.state === "lost" && state === "on") {
    release();
  } else if (message.state === "off" || message.state === "taken") {
    turnOff(message.state);
  }
});
on("link", (message) => {
  if (message.state === "reconnecting") release();
  else if (message.state !== "connected" && state !== "off") turnOff("off");
});
for (const type of ["piece", "hush", "dip"]) {
  on(type, (message) => state === "on" && worklet?.port.postMessage(message));
}
document.addEventListener("visibilitychange", reopen);
