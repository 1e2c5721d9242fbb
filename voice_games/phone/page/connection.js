// Pairs with the host and stays connected to it. The packets' layout is in ../links.py.

/** @typedef {"paired" | "unpaired" | "stale" | "wait" | "unreachable"} Pairing */
/** @typedef {(batch: Uint8Array<ArrayBuffer>) => void} Sender */

const MESSAGE = 0;
const SOUND = 1;
const HEAD = 8;
const FULL_BATCH = 128 * 1024;
// Safari can leave a WebSocket to a self-signed address neither open nor failed, for ever.
const SOCKET_MS = 2000;
const SILENT_MS = 6000;
const RETRY_MS = 1000;
const PING_MS = 1000;

export const link = {
  /** @type {"websocket" | "requests" | "none"} */
  route: "none",
  /** @type {number | null} */
  roundTripMs: null,
  drops: 0,
};

/** @type {Map<string, ((message: any) => void)[]>} */
const handlers = new Map();
/** @type {Sender | null} */
let sender = null;
let connecting = false;
let ended = false;
let pingedAt = 0;

/**
 * @param {string} type
 * @param {(message: any) => void} handler
 */
export function on(type, handler) {
  handlers.set(type, [...(handlers.get(type) ?? []), handler]);
}

/** @param {{type: string, [field: string]: unknown}} message */
export function emit(message) {
  for (const handler of handlers.get(message.type) ?? []) handler(message);
}

/**
 * @param {{type: string, [field: string]: unknown}} message
 * @returns {boolean} false if there is no connection, and so it was dropped
 */
export function send(message) {
  return sendPacket(MESSAGE, new TextEncoder().encode(JSON.stringify(message)));
}

/** @param {ArrayBuffer} block */
export function sendSound(block) {
  sendPacket(SOUND, new Uint8Array(block));
}

/**
 * With no code, it tries the one in the address, and then the cookie.
 * @param {string} [code]
 * @returns {Promise<Pairing>}
 */
export async function pair(code = location.hash.slice(1)) {
  try {
    const response = await fetch("/pair", { method: "POST", body: code, signal: timeout(SILENT_MS) });
    if (![200, 401, 403, 429].includes(response.status)) return "unreachable";
    history.replaceState(null, "", location.pathname);
    return /** @type {Pairing} */ (await response.text());
  } catch {
    return "unreachable";
  }
}

/** Connects, and does so again after each loss, for as long as this device is paired. */
export async function connect() {
  if (connecting) return;
  connecting = true;
  let pairing = "paired";
  while (pairing !== "unpaired") {
    if (pairing === "paired") await stayConnected();
    emit({ type: "link", state: ended ? "ended" : "reconnecting" });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    pairing = await pair("");
  }
  connecting = false;
  emit({ type: "link", state: "unpaired" });
}

/** Returns when the connection is lost. */
async function stayConnected() {
  const control = new AbortController();
  const drop = () => control.abort();
  const dropped = new Promise((resolve) => control.signal.addEventListener("abort", resolve));
  let watchdog = setTimeout(drop, SOCKET_MS + SILENT_MS);
  addEventListener("offline", drop, { signal: control.signal });

  /** @param {ArrayBuffer} batch */
  function receive(batch) {
    if (control.signal.aborted) return;
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENT_MS);
    unpack(batch);
  }

  try {
    const socket = await openSocket(receive, control);
    sender = socket ?? (await openRequests(receive, control));
    link.route = socket ? "websocket" : "requests";
    ended = false;
    emit({ type: "link", state: "connected" });
    await dropped;
    link.drops += ended ? 0 : 1;
  } catch {
    drop();
  }
  sender = null;
  link.route = "none";
  link.roundTripMs = null;
}

/**
 * @param {(batch: ArrayBuffer) => void} receive
 * @param {AbortController} control
 * @returns {Promise<Sender | null>}
 */
function openSocket(receive, control) {
  /** @type {Promise<Sender | null>} */
  const opening = new Promise((resolve) => {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
    socket.binaryType = "arraybuffer";
    const giveUp = () => {
      socket.onopen = socket.onclose = null;
      resolve(null);
      socket.close();
    };
    const timer = setTimeout(giveUp, SOCKET_MS);
    socket.onclose = giveUp;
    socket.onopen = () => {
      clearTimeout(timer);
      socket.onclose = () => control.abort();
      socket.onmessage = (event) => receive(event.data);
      resolve((batch) => socket.send(batch));
    };
    control.signal.addEventListener("abort", giveUp);
  });
  return opening.catch(() => null);
}

/**
 * One request at a time goes each way, so that packets keep their order.
 * @param {(batch: ArrayBuffer) => void} receive
 * @param {AbortController} control
 * @returns {Promise<Sender>}
 */
async function openRequests(receive, control) {
  /**
   * @param {string} path
   * @param {BodyInit} [body]
   */
  async function post(path, body) {
    const response = await fetch(path, { method: "POST", body, signal: control.signal });
    if (!response.ok) throw new Error(`${path} was refused`);
    return response.arrayBuffer();
  }

  const id = new TextDecoder().decode(await post("/open"));
  /** @type {Uint8Array[]} */
  const waiting = [];
  let sending = false;

  async function up() {
    sending = true;
    while (waiting.length) {
      let count = 0;
      let size = 0;
      while (count < waiting.length && size < FULL_BATCH) size += waiting[count++].length;
      await post(`/up/${id}`, joined(waiting.splice(0, count)));
    }
    sending = false;
  }

  async function down() {
    for (;;) receive(await post(`/down/${id}`));
  }

  down().catch(() => control.abort());
  return (packet) => {
    waiting.push(packet);
    if (!sending) up().catch(() => control.abort());
  };
}

/**
 * @param {number} kind
 * @param {Uint8Array} body
 */
function sendPacket(kind, body) {
  sender?.(joined([new Uint8Array(Uint32Array.of(kind, body.length).buffer), body]));
  return sender !== null;
}

/** @param {ArrayBuffer} batch */
function unpack(batch) {
  // The host drops a page that is silent. Timers sleep in a hidden tab, so its own beat is answered.
  if (performance.now() - pingedAt > PING_MS && send({ type: "ping" })) pingedAt = performance.now();
  for (let start = 0; start < batch.byteLength; ) {
    const [kind, size] = new Uint32Array(batch.slice(start, start + HEAD));
    start += HEAD + size;
    const body = batch.slice(start - size, start);
    emit(kind === SOUND ? { type: "piece", body } : JSON.parse(new TextDecoder().decode(body)));
  }
}

/** @param {Uint8Array[]} parts */
function joined(parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

/**
 * Old phones lack AbortSignal.timeout.
 * @param {number} milliseconds
 */
function timeout(milliseconds) {
  const control = new AbortController();
  setTimeout(() => control.abort(), milliseconds);
  return control.signal;
}

on("pong", () => (link.roundTripMs = Math.round(performance.now() - pingedAt)));
on("bye", () => (ended = true));
// Scanning a new code may only change the address of a tab that is open already.
addEventListener("hashchange", () => location.reload());
