// Someone at the viewer, who has only the mouse, the keys, and what the page shows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";
import { dot, makePhantom, step } from "./phantom.js";

class User {
  constructor(page, folder, truth) {
    Object.assign(this, { page, folder, truth });
  }

  /** Until the page has been idle for some frames. */
  settle() {
    return this.page.evaluate(async () => {
      for (let calm = 0; calm < 3; calm = document.body.matches(".busy") ? 0 : calm + 1)
        await new Promise(requestAnimationFrame);
    });
  }

  async saved() {
    await this.settle();
    return JSON.parse(readFileSync(`${this.folder}/network-1.json`));
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.settle();
  }

  async positionAt([x, y]) {
    await this.page.mouse.move(x, y);
    return (await this.page.textContent("#position"))
      .match(/-?\d+\.\d+/g)
      .slice(0, 3)
      .map(Number);
  }

  /** The pixel of a pane that shows a position, worked out from the read-out at three others. */
  async pixelOf(pane, position) {
    await this.settle();
    const box = await this.page.locator(`#${pane}`).boundingBox();
    const [middle, reach] = [[box.x + box.width / 2, box.y + box.height / 2], Math.floor(box.height / 5)];
    // The projection is seen from the front, so there the depth that is read out is y.
    const flat = ([x, y, z]) => [x, pane === "projection" ? 0 : y, z];
    const origin = flat(await this.positionAt(middle));
    const pixel = [];
    for (const way of [
      [1, 0],
      [0, 1],
    ]) {
      const axis = step(flat(await this.positionAt(step(middle, way, reach))), origin, -1);
      pixel.push((reach * dot(step(flat(position), origin, -1), axis)) / dot(axis, axis));
    }
    return step(middle, pixel, 1);
  }

  async click(pane, position, options) {
    await this.page.mouse.click(...(await this.pixelOf(pane, position)), options);
    await this.settle();
  }

  async drag(from, to, options) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down(options);
    await this.page.mouse.move(...to, { steps: 2 });
    await this.page.mouse.up(options);
    await this.settle();
  }

  /** The picture's red and green at a position, from 0 to 255. */
  async colourAt(pane, position) {
    return this.page
      .locator(`#${pane} canvas`)
      .first()
      .evaluate(
        (canvas, [x, y]) => {
          const { left, top, width, height } = canvas.getBoundingClientRect();
          const at = [((x - left) / width) * canvas.width, ((y - top) / height) * canvas.height];
          const [red, green] = canvas.getContext("2d").getImageData(...at, 1, 1).data;
          return { red, green };
        },
        await this.pixelOf(pane, position),
      );
  }

  async greyAt(pane, position) {
    return (await this.colourAt(pane, position)).green;
  }

  /** How many pixels of some canvases have just that colour. */
  countOf(selector, colour) {
    return this.page.locator(selector).evaluateAll((canvases, wanted) => {
      const counts = canvases.map((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const near = (at) => wanted.every((part, k) => Math.abs(data[at + k] - part) < 30);
        return data.filter((alpha, at) => at % 4 === 3 && alpha > 128 && near(at - 3)).length;
      });
      return counts.reduce((sum, count) => sum + count);
    }, colour);
  }
}

/** Opens the viewer on a phantom, and fails at any error on the page, or request to another address. */
export async function visit(kind, use) {
  const folder = mkdtempSync(`${tmpdir()}/lumenfit-browser-`);
  const truth = makePhantom(folder, kind);
  const viewer = spawn(process.env.LUMENFIT, ["view", "scan.nii", "--no-browser"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(viewer, "exit");
  const [line] = await Promise.race([once(createInterface(viewer.stdout), "line"), ended]);
  let browser;
  try {
    const [address] = line.match(/http:\S+/);
    browser = await chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--enable-unsafe-swiftshader", "--disable-accelerated-2d-canvas", "--disable-gpu-compositing"],
    });
    const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on(
      "request",
      (request) => [address, "data:"].some((start) => request.url().startsWith(start)) || faults.push(request.url()),
    );
    await page.goto(address);
    await page.waitForSelector("body:not(.busy)");
    await use(new User(page, folder, truth));
    assert.deepEqual(faults, []);
  } finally {
    await browser?.close();
    viewer.kill();
    await ended;
    rmSync(folder, { recursive: true });
  }
}
