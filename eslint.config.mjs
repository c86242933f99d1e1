import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["crates/publish/site/scripts/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      // The scripts share one scope, which only the type checker sees whole.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "prefer-const": "error",
      // Text from data must stay text.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
];
