// The buttons and the keys. One table says what each does, and is also the list of keys on the page.

import { chooseTool, download, edit } from "./actions";
import { stepStations } from "./branch";
import { element, make } from "./dom";
import { stepSlices, zoom } from "./gestures";
import { nameChosenPoint } from "./lists";
import type { Pane } from "./pane";
import type { Scan } from "./server";
import { type Tool, change, state, watch } from "./state";
import { chooseWindow, invert, isInverted } from "./window";

interface Control {
  /** As they are listed. */
  keys: string[];
  about: string;
  /** It gets the index of the key. */
  run: (key: number) => void;
  /** The id of its button. */
  button?: string;
  pressed?: () => boolean;
  possible?: () => unknown;
}

/** Keys by the name that they are listed under. */
const KEY_NAMES: Record<string, string> = {
  ARROWLEFT: "←",
  ARROWRIGHT: "→",
  ARROWUP: "↑",
  ARROWDOWN: "↓",
  "=": "+",
  ESCAPE: "Esc",
  DELETE: "Del",
  BACKSPACE: "Del",
};

function toolControl(tool: Tool, keys: string[], about: string): Control {
  return { keys, about, button: tool, run: () => chooseTool(tool), pressed: () => state.tool === tool };
}

function editControls(): Control[] {
  const point = (): number => state.point;
  return [
    toolControl("outlet", ["O", "Esc"], "outlet"),
    toolControl("inlet", ["I"], "inlet"),
    toolControl("anchor", ["A"], "anchor"),
    toolControl("join", ["J"], "join"),
    toolControl("look", ["L"], "look"),
    {
      keys: ["G"],
      about: "grow",
      button: "grow",
      run: () => edit({ action: "grow" }),
      possible: () => state.network.points.length,
    },
    { keys: ["N"], about: "name", run: nameChosenPoint },
    {
      keys: ["Del"],
      about: "delete",
      button: "remove",
      run: () => edit({ action: "remove", point: point() }),
      possible: point,
    },
    {
      keys: ["Ctrl Z"],
      about: "undo",
      button: "undo",
      run: () => edit({ action: "undo" }),
      possible: () => state.network.undoable,
    },
    {
      keys: ["Ctrl Y"],
      about: "redo",
      button: "redo",
      run: () => edit({ action: "redo" }),
      possible: () => state.network.redoable,
    },
  ];
}

function viewControls(scan: Scan, panes: Pane[]): Control[] {
  const [projection] = panes;
  const hovered = (): Pane => panes.find(({ overlay }) => overlay.matches(":hover")) ?? projection;
  const toggle = (key: "showsNetwork" | "showsSurface"): Pick<Control, "run" | "pressed"> => ({
    run: () => change({ [key]: !state[key] }),
    pressed: () => state[key],
  });
  return [
    { keys: ["←", "→"], about: "along branch", run: (key) => stepStations(key ? 1 : -1) },
    { keys: ["↑", "↓"], about: "slice", run: (key) => stepSlices(hovered(), key ? -1 : 1) },
    { keys: ["+", "-"], about: "zoom", run: (key) => zoom(panes, hovered(), key ? 1 / 1.5 : 1.5) },
    {
      keys: ["1", "2", "3"],
      about: "3-D from front, side, below",
      run: (key) => projection.camera.face((["coronal", "sagittal", "axial"] as const)[key]),
    },
    { keys: ["C"], about: "centre", run: () => panes.forEach(({ camera }) => (camera.centre = state.cursor)) },
    { keys: ["F"], about: "fit", run: () => panes.forEach((pane) => pane.fit()) },
    { keys: ["E"], about: "enlarge", run: () => hovered().enlarge() },
    { keys: ["W"], about: "auto window", button: "auto", run: () => chooseWindow(scan.grid) },
    { keys: ["D"], about: "invert", button: "invert", run: invert, pressed: isInverted },
    { keys: ["H"], about: "hide network", button: "overlay", ...toggle("showsNetwork") },
    { keys: ["S"], about: "surface", button: "surface", ...toggle("showsSurface") },
  ];
}

function nameOfKey({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = KEY_NAMES[key.toUpperCase()] ?? key.toUpperCase();
  if (altKey) return "";
  return ctrlKey || metaKey ? `Ctrl ${name === "Z" && shiftKey ? "Y" : name}` : name;
}

function connectButton({ keys, run, pressed, possible }: Control, button: HTMLButtonElement): void {
  button.title += ` (${keys[0]})`;
  button.onclick = () => run(0);
  if (pressed) watch(() => button.setAttribute("aria-pressed", String(pressed())));
  if (possible) watch(() => (button.disabled = !possible()));
}

function connectMenus(scan: Scan): void {
  const [slab, outputs] = ["slab", "download"].map((id) => element<HTMLSelectElement>(id));
  slab.onchange = () => {
    change({ slab: Number(slab.value) });
    slab.blur();
  };
  outputs.append(...scan.outputs.map(({ ending, about }) => new Option(`${ending}  –  ${about}`, ending)));
  outputs.onchange = () => {
    download(scan, outputs.value);
    outputs.value = "";
    outputs.blur();
  };
  watch(() => (outputs.disabled = !state.branch));
}

export function startControls(scan: Scan, panes: Pane[]): void {
  const controls = [...editControls(), ...viewControls(scan, panes)];
  for (const control of controls) {
    const entry = make("span", ` ${control.about}`);
    entry.prepend(...control.keys.map((key) => make("kbd", key)));
    element("keys").append(entry);
    if (control.button) connectButton(control, element(control.button));
  }
  connectMenus(scan);
  document.onkeydown = (event) => {
    const name = nameOfKey(event);
    const control = controls.find(({ keys }) => keys.includes(name));
    if (!control || (event.target as Element).matches("input, select")) return;
    event.preventDefault();
    if (control.possible?.() ?? true) control.run(control.keys.indexOf(name));
    change();
  };
}
