// The viewer's page in Chromium, with real clicks on oblique phantoms.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { distance, missOf, step } from "./phantom.js";
import { visit } from "./user.js";

const [WALL, CHOSEN, UNSUPPORTED, STENOSIS] = [
  [75, 227, 138],
  [255, 216, 61],
  [255, 64, 64],
  [255, 122, 224],
];
const SLICES = ["axial", "coronal", "sagittal"];

const atMost = (value, limit) => assert.ok(value <= limit, `${value} is over ${limit}`);
const along = ({ vertices }, share) => vertices[Math.floor(share * vertices.length)].position;

async function clickEnds(user) {
  for (const [index, end] of user.truth.ends.entries()) {
    await user.click("projection", end);
    const { points, branches } = await user.saved();
    assert.equal(branches.length, Math.max(0, 2 * index - 1));
    assert.equal(points[index].role, index ? "outlet" : "inlet");
    atMost(missOf(user.truth, points[index].position), 0.5);
    atMost(distance(points[index].position, end), 1.5);
  }
  const misses = (await user.saved()).vertices.map(({ position }) => missOf(user.truth, position));
  atMost(misses.reduce((sum, miss) => sum + miss) / misses.length, 0.1);
}

/** In each slice, the picture, the wall and a click agree with the truth. */
async function anchorInSlices(user) {
  await user.press("a");
  for (const [index, pane] of SLICES.entries()) {
    const target = along(user.truth, 0.1 + 0.3 * index);
    await user.click("projection", target, { button: "right" });
    atMost(100, await user.greyAt(pane, target));
    atMost(10, await user.countOf(`#${pane} canvas`, WALL));
    await user.click(pane, target);
    const anchor = (await user.saved()).points.at(-1);
    assert.equal(anchor.role, "anchor");
    atMost(distance(anchor.position, target), 0.6);
    await user.press("Delete");
  }
  await user.press("Escape");
}

async function editPoints(user) {
  const { page, truth } = user;
  const target = along(truth, 0.05);
  await user.drag(await user.pixelOf("projection", truth.ends[0]), await user.pixelOf("projection", target));
  atMost(distance((await user.saved()).points[0].position, target), 1);

  const name = '<img src=x onerror="x()"> é';
  await user.press("n");
  await page.keyboard.type(name);
  await user.press("Enter");
  assert.equal((await user.saved()).points[0].label, name);
  assert.ok((await page.textContent("#branches")).includes(name));

  await user.press("j");
  for (const end of truth.ends.slice(1, 3)) await user.click("projection", end);
  assert.deepEqual((await user.saved()).connections.at(-1), [2, 3]);
  await user.press("Control+z");
  assert.deepEqual((await user.saved()).connections, []);
  await user.press("Control+y");
  assert.deepEqual((await user.saved()).connections.at(-1), [2, 3]);
  await user.press("Control+z");
}

test("a tree is clicked, edited and downloaded", () =>
  visit("small-tree", async (user) => {
    const { page, truth } = user;
    for (const end of truth.ends) atMost(100, await user.greyAt("projection", end));
    atMost(await user.greyAt("projection", step(truth.ends[0], [1, 0, 0], 6)), 100);
    await clickEnds(user);
    await anchorInSlices(user);
    await editPoints(user);

    await user.press("s");
    const { red, green } = await user.colourAt("projection", along(truth, 0.5));
    atMost(1.3 * green, red);

    const [download] = await Promise.all([page.waitForEvent("download"), page.selectOption("#download", ".json")]);
    assert.equal(download.suggestedFilename(), "network-1.json");
    assert.deepEqual(JSON.parse(readFileSync(await download.path())), await user.saved());

    await page.reload();
    await user.settle();
    assert.equal(await page.locator("#points li").count(), truth.ends.length);
    const { vertices, edges, branches } = await user.saved();
    for (const { id, first_edge, edge_count } of branches.slice(-2)) {
      await user.click("projection", vertices[edges[first_edge + (edge_count >> 1)][0]].position);
      assert.equal(await page.textContent("#branches .chosen :first-child"), String(id));
    }
    assert.equal((await user.saved()).points.length, truth.ends.length);
    atMost(20, await user.countOf("#projection canvas", CHOSEN));
  }));

test("one click and the Grow button find the tree", () =>
  visit("small-tree", async (user) => {
    await user.click("projection", user.truth.ends[0]);
    await user.page.click("#grow");
    const { vertices } = await user.saved();
    for (const end of user.truth.ends) atMost(Math.min(...vertices.map(({ position }) => distance(position, end))), 2);
  }));

test("a stenosis is marked, and the section follows the pointer to it", () =>
  visit("stenosis", async (user) => {
    const { page, truth } = user;
    for (const end of truth.ends) await user.click("projection", end);
    const radii = truth.vertices.map(({ radius }) => radius);
    const grade = Number((await page.textContent("#findings li :nth-child(2)")).match(/(\d+) % stenosis/)[1]);
    atMost(Math.abs(grade - 100 * (1 - Math.min(...radii) / Math.max(...radii))), 10);
    atMost(20, await user.countOf("#projection canvas", STENOSIS));
    const plot = await page.locator("#plot").boundingBox();
    await page.mouse.move(plot.x + 0.15 * plot.width, plot.y + 20);
    await user.settle();
    const healthy = await user.countOf("#section", WALL);
    await page.click("#findings li");
    await user.settle();
    atMost(await user.countOf("#section", WALL), healthy / 2);
  }));

test("an unsupported stretch stands out, and the window can be set", () =>
  visit("occlusion", async (user) => {
    const { page, truth } = user;
    for (const end of truth.ends) await user.click("projection", end);
    assert.match(await page.textContent("#findings"), /unsupported/);
    atMost(40, await user.countOf("#projection canvas", UNSUPPORTED));
    await page.fill("#level", "5000");
    await user.press("Enter");
    await page.waitForFunction(() => document.body.style.getPropertyValue("--window") === "none");
    assert.equal(await user.greyAt("projection", truth.ends[0]), 0);
  }));
