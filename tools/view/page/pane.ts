// One view of the scan: a slice or the projection, under a canvas for the vessels and another for the marks.

import { Camera, type Plane } from "./camera";
import { element, make } from "./dom";
import type { Grid } from "./grid";
import { type View, drawMarks, drawVessels } from "./overlay";
import { type Pixel, freshPen } from "./pen";
import { pickVessel } from "./pick";
import type { Renderer } from "./renderer";
import { change, state, watch } from "./state";
import { type Vec, dot } from "./vec";

/** A picture that takes more milliseconds than this is drawn coarsely first. */
const FRAME_TIME = 40;

export class Pane {
  readonly camera: Camera;
  readonly overlay = make("canvas");
  private readonly picture = make("canvas");
  private readonly vessels = make("canvas");
  private readonly figure: HTMLElement;
  private millisecondsPerPixel = 0;
  private refining = 0;

  constructor(
    readonly grid: Grid,
    private readonly renderer: Renderer,
    plane: Plane | null,
  ) {
    this.camera = new Camera(grid, plane);
    this.figure = element(plane ?? "projection");
    const title = make("button", plane ?? "maximum intensity");
    title.title = "Enlarge this view";
    title.onclick = () => this.enlarge();
    this.figure.append(this.picture, this.vessels, this.overlay, title);
    new ResizeObserver(() => this.takeSize()).observe(this.figure);

    watch(
      () => this.followCursor(),
      () => [state.cursor],
    );
    watch(
      () => this.drawPicture(),
      () => this.pictureInputs(),
    );
    watch(
      () => drawVessels(freshPen(this.vessels), this.view),
      () => [...this.pictureInputs(), state.network, state.branch, state.showsNetwork],
    );
    watch(() => drawMarks(freshPen(this.overlay), this.view));
  }

  get view(): View {
    const { camera } = this;
    const depth = camera.axis === null ? state.slab / 2 || 2 * camera.reach : 0;
    return {
      camera,
      project: camera.projector(state.cursor),
      pitch: camera.pitch,
      depth,
      margin: 3 * this.grid.spacing,
    };
  }

  /** Where a click lands, if in the scan. */
  pick(pixel: Pixel): Vec | undefined {
    if (this.camera.axis === null) return pickVessel(this.grid, this.camera, pixel);
    const position = this.camera.toWorld(pixel, state.cursor);
    return this.grid.contains(position) ? position : undefined;
  }

  enlarge(): void {
    document.querySelector(".large")?.classList.remove("large");
    this.figure.classList.add("large");
  }

  fit(): void {
    this.camera.fit();
    this.takeSize();
  }

  private takeSize(): void {
    const { camera, figure } = this;
    camera.width = figure.clientWidth || 1;
    camera.height = figure.clientHeight || 1;
    camera.small = camera.axis !== null && !figure.matches(".large");
    camera.centre = camera.showsPart ? state.cursor : this.grid.centre;
    change();
  }

  /** A pane that shows only a part of the scan keeps the cursor in sight, but never moves under the pointer. */
  private followCursor(): void {
    const { camera } = this;
    const [x, y] = camera.projector(state.cursor)(state.cursor);
    const astray = Math.max(Math.abs(x / camera.width - 0.5), Math.abs(y / camera.height - 0.5));
    if (camera.showsPart && astray > (camera.small ? 0.2 : 0.48) && !this.overlay.matches(":hover"))
      camera.centre = state.cursor;
  }

  private pictureInputs(): unknown[] {
    const { centre, right, up, forward, pitch, width, height, axis } = this.camera;
    const plane = axis !== null || state.slab ? dot(state.cursor, forward) : 0;
    const own = axis === null ? [state.slab, this.renderer.surface] : [];
    return [devicePixelRatio, centre, right, up, pitch, width, height, plane, this.renderer.window, ...own];
  }

  /** More than three pixels to a voxel would show nothing more of the scan. */
  private drawPicture(): void {
    const { width, height, pitch } = this.camera;
    const fine = Math.min(devicePixelRatio, this.renderer.surface ? Infinity : (3 * pitch) / this.grid.spacing);
    const quick = Math.max(fine / 6, Math.sqrt(FRAME_TIME / (this.millisecondsPerPixel * width * height)));
    clearTimeout(this.refining);
    if (quick < fine) this.refining = window.setTimeout(() => this.render(fine), 300);
    this.render(Math.min(quick, fine));
  }

  private render(resolution: number): void {
    const { camera, picture } = this;
    const start = performance.now();
    picture.width = Math.ceil(camera.width * resolution);
    picture.height = Math.ceil(camera.height * resolution);
    this.renderer.draw(camera, picture);
    if (camera.axis === null)
      this.millisecondsPerPixel = (performance.now() - start) / (picture.width * picture.height);
  }
}
