// Which scripts `make lint-js` checks, and by which rules. The type checker takes the same files.
import js from "@eslint/js";
import globals from "globals";

// These are older than the checks. Take a name out once its script passes, and add none.
const EXEMPT = [
  "assets/js/adjudication.js", "assets/js/agreement.js", "assets/js/ask.js", "assets/js/audience.js",
  "assets/js/benchmark.js", "assets/js/blind.js", "assets/js/boundaries.js", "assets/js/costs.js",
  "assets/js/detector-compare.js", "assets/js/detector-examples.js", "assets/js/detector-scores.js",
  "assets/js/detector-train.js", "assets/js/detector-why.js", "assets/js/detector.js", "assets/js/dom.js",
  "assets/js/dump.js", "assets/js/editor-dialogs.js", "assets/js/editor-keys.js", "assets/js/editor.js",
  "assets/js/files.js", "assets/js/hearing.js", "assets/js/inspect.js", "assets/js/marks.js", "assets/js/memory.js",
  "assets/js/message-list.js", "assets/js/panel.js", "assets/js/plan.js", "assets/js/plot.js",
  "assets/js/queue-walk.js", "assets/js/reasons.js", "assets/js/receipts.js", "assets/js/review-queue.js",
  "assets/js/review.js", "assets/js/rules.js", "assets/js/search.js", "assets/js/span-card.js", "assets/js/state.js",
  "assets/js/summary.js", "assets/js/systems.js", "assets/js/toolbar.js", "assets/js/tour.js", "assets/js/trip.js",
  "assets/js/typeahead.js", "assets/js/unlearning-evidence.js", "assets/js/unlearning.js", "assets/js/verdicts.js",
  "assets/js/wish.js", "assets/js/words.js", "assets/timing.js",
];

export default [
  { ignores: [...EXEMPT, ".venv/", "build/", "dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "no-warning-comments": ["error", { terms: ["@ts-nocheck", "@ts-ignore"] }],
      "prefer-const": "error",
    },
  },
  { files: ["assets/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["assets/**"], languageOptions: { globals: globals.node } },
];
