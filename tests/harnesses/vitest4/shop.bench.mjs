import { bench, describe } from "vitest";

describe("arrays", () => bench("join", () => void [1, 2].join(), { time: 10 }));
