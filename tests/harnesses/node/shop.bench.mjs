import { describe, test } from "vitest";

const data = Array.from({ length: 20000 }, (_, i) => i);
const brief = { time: 0, iterations: 8, warmupTime: 0, warmupIterations: 1 };

describe("arrays", () => {
  test("whole", async ({ bench }) => {
    await bench.compare(
      bench("sum", { writeResult: "saved/sum.json" }, () => data.reduce((a, b) => a + b)),
      bench("join", () => data.join()),
      brief,
    );
  });
  test("against saved", async ({ bench }) => {
    await bench.compare(
      bench("copy", () => data.slice()),
      bench.from("before", "saved/sum.json"),
      brief,
    );
  });
});

test("throws", async ({ bench }) => {
  await bench("parse", () => JSON.parse("{")).run(brief);
});

test.skip("later", () => {});
