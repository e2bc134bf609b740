/* global Deno */
const data = Array.from({ length: 100 }, (_, i) => i);

Deno.bench("join", () => void data.join());
Deno.bench("sum", { group: "arrays", baseline: true }, () => void data.reduce((a, b) => a + b));
Deno.bench("later", { ignore: true }, () => {});
Deno.bench("throws", () => {
  throw new Error("out of stock");
});
