// The page's start.

import { startFetching, takeNetwork } from "./actions";
import { startBranchStrip } from "./branch";
import { startControls } from "./controls";
import { complain, say } from "./dom";
import { listenToPointer } from "./gestures";
import { startLists } from "./lists";
import { Pane } from "./pane";
import { Renderer } from "./renderer";
import { fetchNetwork, fetchScan } from "./server";
import { change, state, watch } from "./state";
import { chooseWindow, startWindow } from "./window";

async function start(): Promise<void> {
  const [scan, network] = await Promise.all([fetchScan(), fetchNetwork()]);
  const { grid } = scan;
  document.title = `${scan.name} – lumenfit`;
  change({ network });
  chooseWindow(grid);
  const renderer = new Renderer(grid);
  await renderer.start();
  takeNetwork(network);
  const vertices = network.branches.find(({ id }) => id === state.branch)?.vertices;
  change({ cursor: vertices?.[vertices.length >> 1].position ?? grid.centre });
  if (scan.warning) say("message", `${scan.name}: ${scan.warning}`, true);

  const panes = ([null, "axial", "coronal", "sagittal"] as const).map((plane) => new Pane(grid, renderer, plane));
  for (const pane of panes) listenToPointer(panes, pane);
  watch(
    () => renderer.takeSurface(state.surface).then(() => change(), complain),
    () => [state.surface],
  );
  startWindow(renderer);
  startBranchStrip();
  startLists();
  startControls(scan, panes);
  startFetching(scan);
}

start().catch(complain);
