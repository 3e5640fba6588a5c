// The browser's scaler, and a skill whose tests hold pictures.
import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import type { Page } from "@playwright/test";
import { strToU8, unzipSync, zipSync } from "fflate";
import { MODEL_NAME } from "./model";
import { test as base, expect } from "./page";
import { pictureFile, picturesIn } from "./pictures";
import { caseOf, type StudioUI, studioOf } from "./studio";
import { skillFile } from "./ui";

type Tree = Record<string, Uint8Array>;

const test = base.extend<{ studio: StudioUI }>({
  studio: async ({ open, page }, use) => {
    await open({ model: "given" });
    await page.locator('a[href="#studio"]').click();
    await use(studioOf(page));
  },
});

/** A skill with a case for each picture. */
function skillWith(pictures: Tree): Tree {
  const cases = Object.keys(pictures).map((name) => caseOf(name, `![](${name})`, "ok"));
  const skill = skillFile("name: See", "Describe: {{ selection }}");
  return { "see.md": strToU8(skill), "see.tests.yaml": strToU8(cases.join("")), ...pictures };
}

const filesNamed = (...names: string[]): Tree => Object.fromEntries(names.map((name) => [name, pictureFile(name)]));

async function bring(studio: StudioUI, files: Tree) {
  await studio.offer("see.zip", zipSync(files));
  await studio.dialog.getByRole("button", { name: /import$/i }).click();
  await expect(studio.toast).toContainText("Imported");
  await studio.toast.locator(".copilot-close").click();
}

async function exported(studio: StudioUI, page: Page): Promise<Tree> {
  const [download] = await Promise.all([page.waitForEvent("download"), studio.button("Export").click()]);
  return unzipSync(readFileSync(await download.path()));
}

/** The size, and the colours of the four quarters row by row, as in the Go tests. */
function lookAt(page: Page, picture: Buffer) {
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
    pen.drawImage(bitmap, 0, 0);
    const colours = [0, 1, 2, 3].map((quarter) => {
      const [x, y] = [((quarter % 2) / 2 + 0.25) * bitmap.width, ((quarter >> 1) / 2 + 0.25) * bitmap.height];
      const [r, g, b] = pen.getImageData(x, y, 1, 1).data;
      return "KBGCRMYW"[((r >> 7) << 2) | ((g >> 7) << 1) | (b >> 7)];
    });
    return `${bitmap.width}x${bitmap.height} ${colours.join("")}`;
  }, picture.toString("base64"));
}

test("a picture is sent upright, small, on white and without its metadata", async ({ studio, page, model }) => {
  const small = ["clear.png", "clear.webp", "moving.webp", "moving.gif", "corners.bmp", "corners.avif"];
  await bring(studio, skillWith(filesNamed("phone.jpg", ...small)));
  await studio.edit("see");
  await expect(studio.request).toContainText("Pictures: phone.jpg");
  await studio.runTests(["7 / 7"]);

  const [photo, ...others] = model.requests.flatMap(picturesIn);
  expect(await lookAt(page, photo)).toBe("1176x1568 RGBW");
  expect(photo.toString("latin1")).not.toMatch(/Exif|PhoneMaker/);
  expect(await Promise.all(others.map((other) => lookAt(page, other)))).toEqual(small.map(() => "48x32 RGBW"));
});

test("a picture that cannot be read is refused with its cause", async ({ studio, model }) => {
  const board = pictureFile("whiteboard.png");
  const huge = Buffer.from(board);
  huge.writeUInt32BE(900_000, 16);
  const causes: [string, Uint8Array, string][] = [
    ["drawn.svg", strToU8("<svg/>"), "format SVG"],
    ["half.png", board.subarray(0, 40), "damaged"],
    ["huge.png", huge, "900000 × 256 pixels"],
  ];
  await bring(studio, skillWith(Object.fromEntries(causes)));
  await studio.edit("see");
  await studio.runTests(["0 / 3"]);
  for (const [name, , cause] of causes) {
    await studio.root.locator("tbody tr", { hasText: name }).getByRole("button").last().click();
    await expect(studio.root.locator(".copilot-cases")).toContainText(cause);
  }
  expect(model.requests).toEqual([]);
});

test("a recording replays whichever scaler made it, and the picture keeps its bytes", async ({
  studio,
  page,
  model,
}, info) => {
  test.slow();
  const command = (folder: string, files: Tree, ...flags: string[]) => {
    for (const [path, bytes] of Object.entries(files)) {
      mkdirSync(dirname(info.outputPath(folder, path)), { recursive: true });
      writeFileSync(info.outputPath(folder, path), bytes);
    }
    const env = { ...process.env, OPENAI_BASE_URL: model.url };
    const words = ["run", "./wasm/cmd/siyuan-copilot", "test", info.outputPath(folder), ...flags];
    return promisify(execFile)("go", words, { env });
  };
  const files = skillWith(filesNamed("phone.jpg"));
  await command("first", files, "--live", "--record", "--model", MODEL_NAME);
  await bring(studio, { ...files, "recordings/see.json": readFileSync(info.outputPath("first/recordings/see.json")) });
  await studio.edit("see");
  await studio.tab(/^Tests/).click();
  await studio.root.getByLabel("Model").selectOption("Recording of scripted");
  await studio.runTests(["1 / 1"]);
  expect(model.requests).toHaveLength(1);

  model.reply("ok, from the Studio");
  await studio.root.getByLabel("Model").selectOption("The skill's own model");
  await studio.root.getByLabel("Record").check();
  await studio.runTests(["1 / 1", "1 / 1"]);
  await studio.toLibrary();
  for (const [action, name] of [
    ["Duplicate", "copy"],
    ["Rename", "moved"],
  ]) {
    await studio.button(action).click();
    await studio.dialog.getByRole("textbox").fill(name);
    await page.keyboard.press("Enter");
    if (action === "Duplicate") {
      await expect(studio.code).toBeVisible();
      await studio.toLibrary();
    }
    await studio.row(name).click();
  }
  const moved = await exported(studio, page);
  expect(Buffer.from(moved["moved/phone.jpg"]).equals(files["phone.jpg"])).toBe(true);
  expect((await command("second", moved, "--json")).stdout).toContain("from the Studio");
});
