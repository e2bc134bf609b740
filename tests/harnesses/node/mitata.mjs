import { bench, boxplot, group, run, summary } from "mitata";

group("text", () => {
  summary(() => {
    bench("pad $n", function* (state) {
      const n = state.get("n");
      yield () => "a".padEnd(n).split("");
    }).args("n", [8, 64]);
  });
});
boxplot(() => bench("parse", () => JSON.parse("[1, 2]")));
bench("brief", () => JSON.stringify([1, 2])).compact();
bench("throws", () => {
  throw new Error("out of stock");
});
const format = process.argv[2] ?? "mitata";
await run({ format: format === "json" ? { json: { samples: false, debug: false } } : format });
