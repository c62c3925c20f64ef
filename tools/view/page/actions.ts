// What the user can do to the network, and what is fetched because of it.

import { complain, describeError, make, say } from "./dom";
import { findPoint, nameOf, placeNear } from "./network";
import { type Edit, type Network, type Point, type Role, type Scan } from "./server";
import { confirmSaved, fetchCourse, fetchNetwork, fetchOutput } from "./server";
import { type Tool, change, state, watch } from "./state";
import { type Vec, least } from "./vec";

let queue = Promise.resolve();
let waiting = 0;

/** Jobs run one after another, so quick clicks keep their order. */
function enqueue(job: () => Promise<void>): void {
  const count = (more: number): void => void document.body.classList.toggle("busy", (waiting += more) > 0);
  count(1);
  queue = queue
    .then(job)
    .catch(complain)
    .finally(() => count(-1));
}

/** Says what a click will do. */
export function sayHint(): void {
  const { network, tool } = state;
  const first = findPoint(state.point);
  const hints: Record<Tool, string> = {
    outlet: [
      "Click the inlet: a place inside the vessel where the blood comes from.",
      "Click an outlet further along the vessel, or press Grow.",
      "Click in another vessel to add a branch. Click a centreline to choose its branch.",
    ][Math.min(network.points.length, 2)],
    inlet: "Click a further inlet.",
    anchor: "Click where the centreline must pass.",
    join: first ? `Click the point to join ${nameOf(first)} to.` : "Click the first of two points to join.",
    look: "Click or drag to move the cursor.",
  };
  say("message", hints[tool]);
}

export function chooseTool(tool: Tool): void {
  change({ tool, point: tool === "join" ? 0 : state.point });
  sayHint();
}

/** Moves the cursor, and chooses the branch there, if there is one. */
export function lookAt(cursor: Vec): void {
  change({ cursor, branch: placeNear(cursor, 1.5)?.branch.id ?? state.branch });
}

export function choosePoint(point: Point): void {
  if (state.tool === "join" && state.point && state.point !== point.id) {
    edit({ action: "join", point: state.point, other: point.id });
    chooseTool("outlet");
  }
  change({ point: point.id });
  lookAt(point.position);
  sayHint();
}

export function takeNetwork(network: Network): void {
  const kept = network.branches.find(({ id }) => id === state.branch);
  change({ network, branch: (kept ?? least(network.branches, ({ length }) => -length))?.id ?? 0 });
  if (!findPoint(state.point)) change({ point: 0 });
  sayHint();
}

export function edit(asked: Edit): void {
  enqueue(async () => {
    const first = asked.action === "add" && asked.role === "outlet" && !state.network.points.length;
    if (asked.action === "grow") say("message", "Growing…");
    try {
      takeNetwork(await fetchNetwork(first ? { ...asked, role: "inlet" } : asked));
    } finally {
      if (asked.action === "move") change({ dragged: null });
    }
    if ("position" in asked) {
      change({ point: state.network.touched });
      lookAt(asked.position);
    }
  });
}

export function addPoint(role: Role, position: Vec): void {
  edit({ action: "add", role, position });
  if (role === "inlet") chooseTool("outlet");
}

export function download(scan: Scan, ending: string): void {
  enqueue(async () => {
    say("message", `Making the ${ending} file…`);
    const { note, data } = await fetchOutput(ending, state.branch);
    const link = make("a");
    link.href = URL.createObjectURL(new Blob([data], { type: "application/octet-stream" }));
    link.download = scan.path.replace(/^.*\/|\.json$/gi, "") + ending;
    link.click();
    URL.revokeObjectURL(link.href);
    say("message", note ? `${link.download}: ${note}` : `Made ${link.download}.`);
  });
}

/** Fetches again whenever the inputs change. It queues one job at most, which asks for what is wanted by then. */
function keepFetched(inputs: () => unknown[], job: () => Promise<void>): void {
  let queued = false;
  const run = (): Promise<void> => {
    queued = false;
    return job();
  };
  watch(() => {
    if (!queued) enqueue(run);
    queued = true;
  }, inputs);
}

async function reportSaving({ path }: Scan): Promise<void> {
  const { undoable, redoable } = state.network;
  await confirmSaved().then(
    () => say("saved", undoable || redoable ? `Saved to ${path}` : `Saves to ${path}`),
    (error) => say("saved", `Not saved: ${describeError(error)}`, true),
  );
}

/** Keeps `key` at what `wanted` gives: nothing, if that is null or fails. */
async function fetchInto<Key extends "course" | "surface">(
  key: Key,
  wanted: Promise<(typeof state)[Key]> | null,
): Promise<void> {
  change({ [key]: (await wanted?.catch(complain)) ?? null });
}

export function startFetching(scan: Scan): void {
  keepFetched(
    () => [state.network],
    () => reportSaving(scan),
  );
  keepFetched(
    () => [state.network, state.branch],
    () => fetchInto("course", state.branch ? fetchCourse(state.branch) : null),
  );
  keepFetched(
    () => [state.network, state.showsSurface],
    () =>
      fetchInto(
        "surface",
        state.showsSurface && state.branch ? fetchOutput(".ply", state.branch).then(({ data }) => data) : null,
      ),
  );
}
