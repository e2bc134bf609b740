"use strict";

const recommended = require("@eslint/js").configs.recommended;
const globals = require("globals");

module.exports = [
  { ignores: ["build/", "tests/fixtures/"] },
  recommended,
  // The scripts of one page share a scope: each names what it takes and gives in a
  // /* global */ and an /* exported */ comment.
  { languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["eslint.config.js", "tests/**/*.cjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.mjs"], languageOptions: { sourceType: "module", globals: globals.node } },
];
