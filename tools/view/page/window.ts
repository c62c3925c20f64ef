// Window and level.

import { element, rounded } from "./dom";
import type { Grid } from "./grid";
import type { Renderer } from "./renderer";
import { type Window, change, state, watch } from "./state";

/** How bright a grey value is shown: 0 is black and 1 white, and it goes on beyond both. */
export const brightness = (grey: number): number => (grey - state.window[0]) / (state.window[1] - state.window[0]);

export const isInverted = (): boolean => state.window[0] > state.window[1];
export const invert = (): void => change({ window: [state.window[1], state.window[0]] });

function setWindow(level: number, width: number): void {
  const half = (isInverted() ? -width : width) / 2;
  const usable = width > 0 && Number.isFinite(level + width) && level - half !== level + half;
  change({ window: usable ? [level - half, level + half] : [...state.window] });
}

const level = (): number => (state.window[0] + state.window[1]) / 2;
const width = (): number => Math.abs(state.window[1] - state.window[0]);

/** Dragging right widens it, and dragging down darkens it. */
export function dragWindow(x: number, y: number): void {
  setWindow(level() + ((state.window[1] - state.window[0]) * y) / 300, width() * Math.exp(x / 200));
}

/** Vessels are a small share of a scan, so white is near its very top. */
function windowOfVoxels({ voxels, layout }: Grid): Window {
  const at = (index: number): number => voxels[Math.floor(((index * 0.6180339887) % 1) * voxels.length)];
  const greys = Float64Array.from({ length: 200000 }, (_, index) => layout.slope * at(index) + layout.intercept).sort();
  const [low, high, top] = [0.1, 0.9995, 1].map((share) => greys[Math.floor(share * (greys.length - 1))]);
  const hasAir = greys[greys.length / 100] < -800 && top > 200;
  if (hasAir) return [-100, 800]; // CT, in Hounsfield units
  const white = [high, top, layout.intercept + 65535 * layout.slope].find((grey) => grey > low);
  return [low, white ?? low + 1];
}

/** From the lumen and its background once they are known. Dark vessels are then shown bright. */
export function chooseWindow(grid: Grid): void {
  const { lumen, background } = state.network;
  const contrast = lumen - background;
  change({ window: contrast ? [background - 0.1 * contrast, lumen + 0.7 * contrast] : windowOfVoxels(grid) });
}

/** While the window keeps changing, a filter on the panes' pictures stands in for the renderer's slower pass. */
export function startWindow(renderer: Renderer): void {
  const inputs = [element<HTMLInputElement>("level"), element<HTMLInputElement>("width")];
  for (const input of inputs) input.onchange = () => setWindow(inputs[0].valueAsNumber, inputs[1].valueAsNumber);
  let timer = 0;
  const show = (): void => {
    [inputs[0].value, inputs[1].value] = [level(), width()].map(rounded);
    const [black, white] = renderer.window.map(brightness);
    for (const channel of document.querySelectorAll("feComponentTransfer > *")) {
      channel.setAttribute("intercept", String(black));
      channel.setAttribute("slope", String(white - black));
    }
    const behind = renderer.window !== state.window;
    document.body.style.setProperty("--window", behind ? "url(#window)" : "none");
    clearTimeout(timer);
    if (!behind) return;
    timer = window.setTimeout(() => {
      renderer.takeWindow();
      change();
    }, 200);
  };
  watch(show, () => [state.window, renderer.window]);
}
