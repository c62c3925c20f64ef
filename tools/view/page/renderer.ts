// NiiVue, drawing one pane at a time out of sight. A pane keeps its picture, so an edit never redraws the scan.
// NiiVue is told that a voxel is a unit cube; the scan's real place is in the matrices made here.

import { NVImage, NVMesh, Niivue, SLICE_TYPE } from "@niivue/niivue";
import { mat4 } from "gl-matrix";
import type { Camera } from "./camera";
import { complain, make } from "./dom";
import type { Grid } from "./grid";
import projectionShader from "./projection.glsl";
import { type Window, state } from "./state";
import { type Vec, dot, perAxis, scale, step, sub } from "./vec";

const NIFTI_UINT16 = 512;
const SURFACE_COLOUR = new Uint8Array([235, 110, 95, 255]);

const matrixOf = (columns: Vec[], origin: Vec): mat4 =>
  new Float32Array([...columns.flatMap((column) => [...column, 0]), ...origin, 1]);
const product = (a: mat4, b: mat4): mat4 => mat4.multiply(mat4.create(), a, b);
const inverse = (a: mat4): mat4 => mat4.invert(mat4.create(), a) ?? a;

/** From the pane, and from `depth` before and behind `plane`, each as -1 to 1, to the world. */
function paneToWorld(camera: Camera, plane: Vec, depth: number): mat4 {
  const { right, up, forward, centre, pitch, width, height } = camera;
  const columns = [scale(right, (pitch * width) / 2), scale(up, (pitch * height) / 2), scale(forward, depth)];
  return matrixOf(columns, step(centre, forward, dot(sub(plane, centre), forward)));
}

class Painter extends Niivue {
  /** From voxel indices to the pane. */
  matrix = mat4.create();

  override drawSceneCore(): void {}

  override calculateMvpMatrix2D(): ReturnType<Niivue["calculateMvpMatrix2D"]> {
    const { matrix } = this;
    return { modelViewProjectionMatrix: matrix, modelMatrix: matrix, normalMatrix: matrix, leftTopMM: [], fovMM: [] };
  }

  /** Units 6 and 8 get gradients for lighting, which nothing here uses. At full size they take most of the memory and
   * of the time to set a window. */
  override rgbaTex(texture: WebGLTexture | null, unit: number, dims: number[], clear?: boolean): WebGLTexture | null {
    const unused = unit === this.gl.TEXTURE6 || unit === this.gl.TEXTURE8;
    return super.rgbaTex(texture, unit, unused ? [3, 1, 1, dims[3]] : dims, clear);
  }
}

export class Renderer {
  private readonly canvas = make("canvas");
  private readonly painter = new Painter({
    interactive: false,
    isResizeCanvas: false,
    isSliceMM: true,
    crosshairWidth: 0,
    meshThicknessOn2D: 0,
    logLevel: "error",
  });
  private projection: Niivue["customSliceShader"] = null;
  private readonly indexToWorld: mat4;
  /** What the pictures are drawn with; it follows the state's. */
  window: Window = state.window;
  surface: NVMesh | null = null;

  constructor(private readonly grid: Grid) {
    this.indexToWorld = matrixOf(grid.layout.steps, grid.layout.origin);
  }

  async start(): Promise<void> {
    make("div").append(this.canvas);
    this.canvas.addEventListener("webglcontextlost", () =>
      complain("The browser took WebGL away, perhaps for lack of memory. Reload the page; no edit is lost."),
    );
    await this.painter.attachToCanvas(this.canvas, false);
    this.painter.setCustomSliceShader(projectionShader);
    this.projection = this.painter.customSliceShader;
    const { layout, voxels } = this.grid;
    const file = NVImage.createNiftiArray([...layout.size], [1, 1, 1], [...mat4.create()], NIFTI_UINT16, voxels);
    const image = await NVImage.loadFromUrl({ url: file.buffer as ArrayBuffer, name: "scan.nii" });
    this.applyWindow(image);
    this.painter.addVolume(image);
  }

  private applyWindow(image: NVImage): void {
    const { slope, intercept } = this.grid.layout;
    const [black, white] = state.window.map((grey) => (grey - intercept) / slope);
    image.cal_min = Math.min(black, white);
    image.cal_max = Math.max(black, white);
    image.colormapInvert = black > white;
    this.window = state.window;
  }

  /** It passes over every voxel. */
  takeWindow(): void {
    this.applyWindow(this.painter.volumes[0]);
    this.painter.updateGLVolume();
  }

  async takeSurface(ply: ArrayBuffer | null): Promise<void> {
    const { gl } = this.painter;
    const mesh = ply && (await NVMesh.readMesh(ply, "surface.ply", gl, 1, SURFACE_COLOUR));
    this.surface?.unloadMesh(gl);
    this.surface = mesh;
    this.painter.meshes = mesh ? [mesh] : [];
  }

  /** Draws a camera's view at the resolution of `target`, and waits until that is done. */
  draw(camera: Camera, target: HTMLCanvasElement): void {
    const { canvas, painter } = this;
    const { gl } = painter;
    const { width, height } = target;
    if (canvas.width < width) canvas.width = width;
    if (canvas.height < height) canvas.height = height;
    gl.clearColor(0, 0, 0, 1);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.activeTexture(gl.TEXTURE0);
    gl.bindTexture(gl.TEXTURE_3D, painter.volumeTexture);
    painter.screenSlices = [];
    if (camera.axis === null) this.drawProjection(camera, [0, 0, width, height]);
    else this.drawSlice(camera, camera.axis, [0, 0, width, height]);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    target.getContext("2d")?.drawImage(canvas, 0, 0);
  }

  private drawSlice(camera: Camera, axis: number, box: number[]): void {
    const { painter, grid } = this;
    const index = grid.toIndex(state.cursor);
    painter.scene.crosshairPos = [...perAxis((k) => (index[k] + 0.5) / grid.layout.size[k])];
    painter.matrix = product(inverse(paneToWorld(camera, state.cursor, camera.reach)), this.indexToWorld);
    painter.customSliceShader = null;
    painter.draw2DMain(box, [SLICE_TYPE.SAGITTAL, SLICE_TYPE.CORONAL, SLICE_TYPE.AXIAL][axis]);
  }

  private drawProjection(camera: Camera, box: number[]): void {
    const { painter, projection } = this;
    const { gl } = painter;
    const [x, y, z] = this.grid.layout.size;
    const toWorld = state.slab
      ? paneToWorld(camera, state.cursor, state.slab / 2)
      : paneToWorld(camera, camera.centre, camera.reach);
    const indexToTexture = inverse(
      matrixOf(
        [
          [x, 0, 0],
          [0, y, 0],
          [0, 0, z],
        ],
        [-0.5, -0.5, -0.5],
      ),
    );
    painter.matrix = product(
      matrixOf(
        [
          [2, 0, 0],
          [0, 2, 0],
          [0, 0, 0],
        ],
        [-1, -1, 0],
      ),
      indexToTexture,
    );
    painter.customSliceShader = projection;
    projection?.use(gl);
    const toTexture = product(indexToTexture, product(inverse(this.indexToWorld), toWorld));
    gl.uniformMatrix4fv(projection?.uniforms.toTexture ?? null, false, toTexture);
    painter.draw2DMain(box, SLICE_TYPE.AXIAL);
    const turn = inverse(matrixOf([camera.right, camera.up, camera.forward], [0, 0, 0]));
    gl.clear(gl.DEPTH_BUFFER_BIT);
    painter.drawMesh3D(true, 1, inverse(toWorld), turn, turn);
  }
}
