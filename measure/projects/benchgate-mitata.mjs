// Loaded before the benchmarks, this makes mitata print JSON and run those that BENCHMARKS matches.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const wrap = (mitata) => `
  export * from ${mitata};
  import { run as plainRun } from ${mitata};
  const only = process.env.BENCHMARKS ? { filter: new RegExp(process.env.BENCHMARKS) } : {};
  export const run = (options) => plainRun({ ...options, ...only, format: "json" });`;

export async function resolve(specifier, context, next) {
  const found = await next(specifier, context);
  if (specifier !== "mitata") return found;
  return { url: `data:text/javascript,${encodeURIComponent(wrap(JSON.stringify(found.url)))}` };
}

if (isMainThread) register(import.meta.url);
