const js = require("@eslint/js");
const globals = require("globals");

// Names and pack words must stay text, so nothing may be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }));

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.audioWorklet } },
    rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...markup] },
  },
];
