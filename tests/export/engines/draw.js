// Has real engines draw the exports that FOLDER/jobs.json lists: node draw.js FOLDER
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const root = process.argv[2];
const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const browser = await chromium.launch({ executablePath, args: [...quiet, "--enable-unsafe-swiftshader"] });

try {
  for (const job of JSON.parse(readFileSync(join(root, "jobs.json"), "utf8"))) {
    const [page, folder] = [await browser.newPage(), join(root, job.folder)];
    page.on("pageerror", (error) => console.error(job.engine, error));
    // Every request is answered from the disk, so no server runs.
    await page.route("**/*", (route) => {
      const path = decodeURIComponent(new URL(route.request().url()).pathname);
      if (path === "/") return route.fulfill({ contentType: "text/html", body: "<!doctype html><body></body>" });
      const file = [folder, import.meta.dirname].map((base) => join(base, path)).find(existsSync);
      return route.fulfill(file ? { path: file } : { status: 404 });
    });
    await page.goto("http://localhost/");
    const { pictures, timing } = await page.evaluate(async (job) => (await import("/page.js")).draw(job), job);
    job.frames.forEach((frame, index) => {
      writeFileSync(join(folder, `drawn-${frame}.png`), pictures[index].split(",")[1], "base64");
    });
    writeFileSync(join(folder, "timing.json"), JSON.stringify(timing));
    await page.close();
  }
} finally {
  await browser.close();
}
