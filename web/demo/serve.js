import { fileURLToPath } from "node:url";
import { serveDemo } from "./site.js";

const { url } = await serveDemo(fileURLToPath(new URL("../target/demo", import.meta.url)));
console.log(`The demo is at ${url}`);
