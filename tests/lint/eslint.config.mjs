import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "max-len": ["error", 100],
      "max-lines-per-function": ["error", 50],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
];
