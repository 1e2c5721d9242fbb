// Plays the host's pieces, and reports what was recorded and what was played in the same block.
// The layout of both is in ../transport.py.

/** @typedef {{number: number, speech: boolean, samples: Int16Array}} Piece */

const FULL_SCALE = 32767;
const QUANTUM = 128;
const BLOCK = QUANTUM * Math.round((0.02 * sampleRate) / QUANTUM);
const FADE = Math.round(0.008 * sampleRate);
const DIPPED = 0.3;
const GAIN_STEP = (1 - DIPPED) / (0.04 * sampleRate);

class Duplex extends AudioWorkletProcessor {
  constructor() {
    super();
    /** @type {Piece[]} */
    this.pieces = [];
    this.position = 0; // in the first piece
    this.gain = 1;
    this.dipped = false;
    this.recorded = new Int16Array(BLOCK);
    this.played = new Int16Array(BLOCK);
    this.filled = 0;
    this.begun = 0;
    this.speech = false;
    this.port.onmessage = ({ data }) => this.obey(data);
  }

  /** @param {{type: string, body: ArrayBuffer, dipped: boolean}} message */
  obey({ type, body, dipped }) {
    if (type === "piece") {
      const head = new DataView(body);
      const samples = new Int16Array(body, 6);
      this.pieces.push({ number: head.getUint32(0, true), speech: head.getUint16(4, true) > 0, samples });
    } else if (type === "dip") {
      this.dipped = dipped;
    } else {
      this.hush();
    }
  }

  /** Drops everything, but for a fade of the piece that is sounding. */
  hush() {
    const rest = this.pieces[0]?.samples.subarray(this.position, this.position + FADE);
    const fade = rest?.map((sample, index) => sample * (1 - index / rest.length));
    this.pieces = fade && this.position ? [{ ...this.pieces[0], number: 0, samples: fade }] : [];
    this.position = 0;
  }

  nextSample() {
    while (this.pieces.length) {
      const { number, speech, samples } = this.pieces[0];
      if (this.position === 0) this.begun = Math.max(this.begun, number);
      if (this.position < samples.length) {
        this.speech = this.speech || speech;
        return samples[this.position++];
      }
      this.pieces.shift();
      this.position = 0;
    }
    return 0;
  }

  /**
   * @param {Float32Array[][]} inputs
   * @param {Float32Array[][]} outputs
   */
  process([[input]], [[output]]) {
    for (let index = 0; index < output.length; index++) {
      this.gain = this.dipped ? Math.max(DIPPED, this.gain - GAIN_STEP) : Math.min(1, this.gain + GAIN_STEP);
      this.played[this.filled] = this.nextSample() * this.gain;
      output[index] = this.played[this.filled] / FULL_SCALE;
      this.recorded[this.filled] = Math.round(Math.max(-1, Math.min(1, input?.[index] ?? 0)) * FULL_SCALE);
      if (++this.filled === BLOCK) {
        const { recorded, played, begun, speech } = this;
        this.port.postMessage({ recorded, played, begun, speech });
        this.filled = this.begun = 0;
        this.speech = false;
      }
    }
    return true;
  }
}

registerProcessor("duplex", Duplex);
