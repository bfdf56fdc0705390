import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseDocument } from "../src/document/parse.js";
import { viewerPage } from "../src/index.js";
import { serve } from "../src/server/index.js";
import { inRepo, scratchFolder } from "./helpers.js";
import { LINKED_STORIES, QUALIFIED_STORY, story } from "./stories.js";

const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find((path) => existsSync(path));
const scratch = scratchFolder();

describe.runIf(executablePath || process.env.CI)("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser.close());

  async function visit(url, options = {}) {
    const page = await browser.newPage(options);
    const [errors, requests] = [[], []];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("request", (sent) => requests.push(sent.url()));
    await page.goto(url);
    return { page, errors, requests, texts: (selector) => page.locator(selector).allTextContents() };
  }
  const view = (documents, options = {}) =>
    visit(
      pathToFileURL(scratch("view.html", viewerPage(documents.map((item) => parseDocument(item, ""))))).href,
      options,
    );

  test("choosing an event or an entity lights up all its mentions, by keyboard too", async () => {
    const { page, errors, requests, texts } = await view([LINKED_STORIES[0]]);
    expect(await texts("h2")).toEqual(["Core events", "Other events"]);
    await page.getByLabel("Least score").focus();
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    expect(await texts(".text .trigger.lit")).toEqual(["exploded", "attack"]);
    await page.locator(".text").getByRole("button", { name: "They" }).press("Space");
    expect(await texts(".lit")).toEqual(["Boko Haram", "They", "Boko Haram"]);
    await page.keyboard.press("Escape");
    expect([await texts(".lit"), errors, requests.length]).toEqual([[], [], 1]);
  });

  test("filters and the list of documents work, on a phone in dark mode", async () => {
    const stories = structuredClone(LINKED_STORIES);
    stories[1].events[1].mentions[0].score = 0.55;
    const { page, texts } = await view(stories, { viewport: { width: 360, height: 640 }, colorScheme: "dark" });
    await page.getByRole("button", { name: /^charge/ }).click();
    expect(await texts(".card strong")).toEqual(["Arrest", "Attack"]);
    await page.getByLabel("Least score").fill("0.6");
    expect(await texts(".trigger")).toEqual(["took", "arrested"]);
    await page.getByRole("combobox").selectOption("Attack");
    expect(await texts(".events")).toEqual(["No events."]);
    const look = await page.evaluate(() => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.body).backgroundColor,
    ]);
    expect(look).toEqual([360, "rgb(22, 24, 28)"]);
  });

  const caveatsIn = (page) =>
    page.locator(".trigger").evaluateAll((pieces) => pieces.map((piece) => getComputedStyle(piece, "::after").content));

  test("an event that is not actual says so in words, and times and phrases are shown", async () => {
    const { page, errors, texts } = await view([QUALIFIED_STORY]);
    expect(await texts(".card .caveat")).toEqual(["did not happen", "possible", "in general"]);
    expect(await caveatsIn(page)).toEqual(["none", '"did not happen"', '"possible"', '"in general"']);
    expect(await page.getByRole("button", { name: "did not happen" }).count()).toBe(2);
    expect(await texts(".time")).toEqual(["on Monday", "today"]);
    expect([await texts(".chip"), await texts(".chip b")]).toEqual([["At least 14 people", "Police"], ["people"]]);
    expect([await texts(".text"), errors]).toEqual([[QUALIFIED_STORY.text], []]);
  });

  test("a trigger that another mark cuts in two gets its words once, at its end", async () => {
    const cut = story("cut", "No car bombing", [["Attack", "car bombing", { Instrument: "car" }]]);
    const { page } = await view([{ ...cut, events: [{ ...cut.events[0], modality: "negated" }] }]);
    expect(await caveatsIn(page)).toEqual(["none", '"did not happen"']);
  });

  test("markup in a time or a phrase stays text", async () => {
    const text = "<img src=x> men <i>fled";
    const whole = { start: 0, end: text.length };
    const given = [{ role: "Agent", start: 12, end: 15, phrase: whole }];
    const mentions = [{ trigger: { start: 19, end: 23 }, time: whole, arguments: given }];
    const { page, texts } = await view([{ text, events: [{ type: "Flee", mentions }] }]);
    expect([await texts(".chip, .time"), await page.locator("img, i").count()]).toEqual([[text, text], 0]);
  });

  test("markup in a document stays text", async () => {
    const markup = '</script><!--<img src=x onerror="document.title=1">';
    const { page, errors, texts } = await view([
      story(`</title>${markup}`, `${markup} hit`, [[markup, "hit", { [markup]: markup }]]),
    ]);
    expect([await texts(".text"), await texts(".chip"), await texts("dt")]).toEqual([
      [`${markup} hit`],
      [markup],
      [markup],
    ]);
    expect([await page.locator("img").count(), await page.title(), errors]).toEqual([
      0,
      `Events in </title>${markup}`,
      [],
    ]);
  });

  async function expectExtraction(url) {
    const { page, errors, requests, texts } = await visit(url);
    await page.getByLabel("Text").fill("Police arrested a man.");
    await page.getByRole("button", { name: "Find events" }).click({ timeout: 90_000 });
    await page.locator(".card").waitFor({ timeout: 90_000 });
    expect([await texts(".chip"), errors]).toEqual([["Police", expect.stringMatching(/^(a )?man$/)], []]);
    expect(new Set(requests.map((sent) => new URL(sent).origin))).toEqual(new Set([new URL(url).origin]));
  }

  test("the server's page shows the viewer for pasted text", async () => {
    const server = await serve({ port: 0, workers: 1 });
    await expectExtraction(server.url).finally(() => server.close());
  });

  test("the example page extracts with no server behind it", async () => {
    // The last --serve wins, and port 0 is any free one.
    const site = spawn("npm", ["run", "example:browser", "--", "--serve=127.0.0.1:0"], { cwd: inRepo("") });
    try {
      const origin = await new Promise((resolve) =>
        site.stderr.on("data", (line) => String(line).replace(/http:\/\/127[\d.:]+/, (found) => resolve(found))),
      );
      await expectExtraction(`${origin}/examples/browser/`);
    } finally {
      site.stdin.end();
    }
  });
});
