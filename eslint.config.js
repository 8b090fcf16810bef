import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["build", "dist"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  // Tests and benchmarks run partly in Node and partly in a page.
  { files: ["**/*.js"], rules: { "no-undef": "off" } },
];
