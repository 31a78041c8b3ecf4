// Refuses JavaScript that a browser in package.json's `browserslist` lacks. The plugin knows no types and few recent
// APIs: those are left to jsconfig.old-browsers.json. Style is Biome's job.
import compat from "eslint-plugin-compat";

export default [
  {
    languageOptions: { ecmaVersion: 2022 },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    plugins: { compat },
    settings: { ignoreConditionalChecks: true }, // or any `if` would pass for a feature check
    rules: {
      "compat/compat": "error",
      "no-restricted-syntax": ["error", { selector: "StaticBlock", message: "Static blocks need Safari 16.4." }],
      "no-restricted-properties": [
        "error",
        ...["share", "canShare"].map((property) => ({ object: "navigator", property, message: "Firefox lacks it." })),
      ],
    },
  },
];
