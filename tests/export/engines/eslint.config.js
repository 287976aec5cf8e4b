import js from "@eslint/js";
import globals from "globals";

const engines = { PIXI: "readonly", Phaser: "readonly", cc: "readonly" };

export default [
  js.configs.recommended,
  { files: ["draw.js"], languageOptions: { globals: globals.node } },
  { files: ["page.js"], languageOptions: { globals: { ...globals.browser, ...engines } } },
];
