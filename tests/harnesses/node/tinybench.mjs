import { Bench } from "tinybench";

const data = Array.from({ length: 20000 }, (_, i) => i);
const bench = new Bench({ time: 0, iterations: 8, warmupTime: 0, retainSamples: true });

bench.add("sum", () => data.reduce((a, b) => a + b));
bench.add("join 'all'", () => data.join());
bench.add("throws", () => {
  throw new Error("out of stock");
});
await bench.run();
if (process.argv[2] === "table") console.table(bench.table());
else console.log(JSON.stringify(bench.tasks.map((task) => ({ name: task.name, ...task.result }))));
