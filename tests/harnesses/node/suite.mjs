import Benchmark from "benchmark";

new Benchmark.Suite()
  .add("parse", () => JSON.parse("[1, 2]"), { maxTime: 0.1 })
  .on("cycle", (event) => console.log(String(event.target)))
  .run();
