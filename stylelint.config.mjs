// Refuses CSS that a browser in package.json's `browserslist` lacks.
import stylelint from "stylelint";

// The plugin takes a property for supported even where only its prefixed form is.
const NEEDS_PREFIX =
  /^(user-select|backdrop-filter|mask(-(?!type).+)?|hyphens|text-size-adjust|box-decoration-break|print-color-adjust)$/;

const ruleName = "duelo/old-browsers";
const pluginGaps = stylelint.createPlugin(ruleName, () => (root, result) => {
  const refuse = (node, message) => stylelint.utils.report({ ruleName, result, node, message });
  root.walkRules((rule) =>
    rule.each((node) => {
      if (node.type === "rule" || node.type === "atrule") refuse(node, `Nesting is too new (${ruleName})`);
    }),
  );
  root.walkDecls(NEEDS_PREFIX, (node) => {
    const twin = `-webkit-${node.prop}`;
    if (!node.parent.some(({ prop }) => prop === twin)) refuse(node, `Put ${twin} beside it (${ruleName})`);
  });
});

// Harmless where they are missing or partial.
const HARMLESS = ["-webkit-tap-highlight-color", "accent-color", "forced-color-adjust", "outline"];

export default {
  plugins: ["stylelint-browser-compat", pluginGaps],
  reportNeedlessDisables: true,
  rules: {
    "plugin/browser-compat": [true, { allow: { features: HARMLESS.map((name) => `properties.${name}`) } }],
    // The rest is what that plugin does not see.
    [ruleName]: true,
    "function-disallowed-list": ["light-dark", "linear", "round", "mod", "rem"],
    "declaration-property-value-disallowed-list": [
      {
        content: [/^(?:"[^"]*"|'[^']*'|\([^)]*\)|[^"'(/])*\//], // a slash outside strings and brackets
        "text-decoration": [/\S\s+\S/], // WebKit drops all but a lone line: use the longhands
        "/^grid/": [/\bsubgrid\b/],
        "/./": [/\(\s*from\s/], // relative colours
      },
      { message: (property, value) => `"${property}: ${value}" is too new` },
    ],
  },
};
