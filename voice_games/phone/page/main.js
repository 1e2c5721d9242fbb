import { connect, pair } from "./connection.js";
import { start } from "./sound.js";

const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
button.onclick = start;
if ((await pair()) === "paired") {
  connect();
  button.hidden = false;
}
