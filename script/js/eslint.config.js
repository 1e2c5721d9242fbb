import js from "@eslint/js";
import globals from "globals";

// Names and pack words must stay text, so nothing may be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.audioWorklet } },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] },
  },
];
