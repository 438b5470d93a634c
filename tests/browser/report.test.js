// Drives the HTML report in headless Chromium. JARSCAN names the binary.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "jarscan-"));
const samples = fileURLToPath(new URL("../../sample-jars", import.meta.url));
const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim() });
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true });
});

/** Writes a class of `()V` methods, given as [name, size]. */
function writeClass(file, name, methods) {
  const u16 = (...numbers) => Buffer.from(numbers.flatMap((number) => [number >> 8, number & 255]));
  const utf8 = (text) => Buffer.concat([Buffer.of(1), u16(Buffer.byteLength(text)), Buffer.from(text)]);
  const pool = [utf8(name), Buffer.of(7, 0, 1), utf8("Code"), utf8("()V"), ...methods.map(([method]) => utf8(method))];
  const bodies = methods.flatMap(([, size], at) => [u16(9, 5 + at, 4, 1, 3, 0, size + 12, 0, 0, 0, size), Buffer.alloc(size + 4)]);
  const parts = [u16(0xcafe, 0xbabe, 0, 49, pool.length + 1), ...pool, u16(0x21, 2, 0, 0, 0, methods.length), ...bodies, u16(0)];
  fs.mkdirSync(path.dirname(path.join(scratch, file)), { recursive: true });
  fs.writeFileSync(path.join(scratch, file), Buffer.concat(parts));
}

/** Runs `steps` on a report, and fails on any console message, dialog or request. */
async function withReport(args, steps, options = {}) {
  const file = path.join(scratch, "report.html");
  execFileSync(process.env.JARSCAN, [...args, "-o", file], { cwd: scratch });
  const page = await browser.newPage(options);
  const [url, unexpected] = [pathToFileURL(file).href, []];
  page.on("console", (message) => unexpected.push(message.text()));
  page.on("pageerror", (error) => unexpected.push(error.message));
  page.on("dialog", (dialog) => unexpected.push(dialog.message()));
  page.on("request", (request) => request.url() === url || unexpected.push(request.url()));
  await page.goto(url);
  await steps(page, (position) => page.locator(`tbody td:nth-child(${position})`).allTextContents());
  assert.deepEqual(unexpected, []);
  await page.close();
}

const both = [path.join(samples, "app.jar"), path.join(samples, "text-1.10.jar")];

test("tables sort and filter", () =>
  withReport(both, async (page, column) => {
    assert.deepEqual(await column(2), ["rate", "total", "parse", "entity"]);
    assert.match(await page.locator(".counts").innerText(), /^4\s+methods of 325 bytes or more/);
    await page.getByRole("button", { name: "method", exact: true }).click();
    assert.deepEqual(await column(2), ["entity", "parse", "rate", "total"]);
    await page.locator("th button", { hasText: "size" }).click({ clickCount: 2 });
    assert.deepEqual(await column(3), ["328", "333", "349", "354"]);
    const filters = { "SHOP size>=349": ["total", "rate"], "jar:text-1": ["entity"], "Pricing::total": ["total"], nothing: [], "size > 0.35k": ["rate"], "method=rat": [], sample: [] };
    for (const [words, methods] of Object.entries(filters)) {
      await page.getByRole("searchbox").fill(words);
      assert.deepEqual(await column(2), methods, words);
    }
    await page.getByRole("tab", { name: "jars" }).click();
    assert.deepEqual(await column(5), ["3", "1"]);
  }));

test("charts filter the table, by mouse and by keyboard", async () => {
  writeClass("loose/p/Big.class", "p/Big", [["giant", 9000]]);
  await withReport([...both, "loose"], async (page, column) => {
    assert.deepEqual(await page.locator(".mark b").allTextContents(), ["35", "325", "8000"]);
    await page.getByRole("button", { name: "8,001–10,000 bytes: 1" }).click();
    assert.deepEqual(await column(2), ["giant"]);
    await page.getByRole("button", { name: "Remove the filter" }).click();
    await page.getByRole("button", { name: "text-1.10.jar › com.acme.text" }).click();
    assert.deepEqual(await column(2), ["entity"]);

    await page.reload();
    for (const key of ["Tab", "ArrowRight", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual(await column(2), ["giant"]);
    for (const key of ["Space", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.deepEqual(await column(2), ["rate", "total", "parse"]);
  });
});

test("names only display", async () => {
  const names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", "/* scripts */&amp;"];
  writeClass("<img src=x>/X.class", "<img src=x>/X", names.map((name, at) => [name, 500 - at]));
  await withReport(["<img src=x>"], async (page, column) => {
    assert.deepEqual(await column(2), names);
    await page.locator(".tiles .inner").click();
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("200,000 rows sort and filter, with one page in the document", async () => {
  for (let file = 0; file < 10; file++) {
    writeClass(`many/C${file}.class`, `C${file}`, Array.from({ length: 20_000 }, (_, n) => [`m${file}_${n}`, 1 + (n % 50)]));
  }
  await withReport(["--freq-inline", "1", "many"], async (page, column) => {
    await page.getByRole("button", { name: "method", exact: true }).click({ clickCount: 2 });
    assert.equal((await column(2))[0], "m9_9999");
    await page.getByRole("button", { name: "Next page" }).click();
    assert.equal(await page.getByRole("status").textContent(), "51–100 of 200,000 rows");
    await page.getByRole("searchbox").fill("size=7");
    assert.equal(await page.getByRole("status").textContent(), "1–50 of 4,000 rows");
  });
});

test("a phone needs no sideways scrolling, and dark is dark", () =>
  withReport(
    both,
    async (page) => {
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      assert.match(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), /^rgb\(\d\d, \d\d, \d\d\)$/);
    },
    { viewport: { width: 360, height: 700 }, colorScheme: "dark" },
  ));
