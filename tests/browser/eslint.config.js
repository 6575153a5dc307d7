// This configures ESLint for all the project's JavaScript. In the browser, it forbids setting text as markup.

import js from "@eslint/js";
import globals from "globals";

const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["web/**/*.js", "crates/arena/templates/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...markupSinks.map((property) => ({ property, message: "Bots' names and replies must stay text." })),
      ],
    },
  },
  { files: ["crates/arena/templates/*.js"], languageOptions: { sourceType: "script" } },
  { files: ["examples/*.mjs", "crates/arena/starters/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
