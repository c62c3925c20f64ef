// Drawing on a canvas, in CSS pixels.

export type Pen = CanvasRenderingContext2D;
export type Pixel = readonly [x: number, y: number, ...rest: number[]];

export const colours = {
  centreline: "#22c8ee",
  chosen: "#ffd83d",
  wall: "#4be38a",
  unsupported: "#ff4040",
  stenosis: "#ff7ae0",
  cursor: "#ffffffa0",
  text: "#c3cbd6",
  inlet: "#ff9d3c",
  outlet: "#5aa9ff",
  anchor: "#c49bff",
  waypoint: "#c3cbd6",
};

/** Clears the canvas and gives it the screen's resolution. */
export function freshPen(canvas: HTMLCanvasElement): Pen {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d") as Pen;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineJoin = "round";
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

export function pathThrough(pixels: Pixel[]): Path2D {
  const path = new Path2D();
  for (const [x, y] of pixels) path.lineTo(x, y);
  return path;
}

export function circle([x, y]: Pixel, radius: number): Path2D {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

export function stroke(pen: Pen, path: Path2D, colour: string, width = 1): void {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke(path);
}

/** With a dark edge, to show on a white vessel. */
export function strokeBold(pen: Pen, path: Path2D, colour: string, width: number): void {
  stroke(pen, path, "#00000090", width + 1.5);
  stroke(pen, path, colour, width);
}

export function fill(pen: Pen, path: Path2D, colour: string): void {
  pen.fillStyle = colour;
  pen.fill(path);
}

export function write(
  pen: Pen,
  text: string,
  [x, y]: Pixel,
  colour = colours.text,
  align: CanvasTextAlign = "left",
): void {
  pen.textAlign = align;
  pen.strokeStyle = "#000000c0";
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** The greatest of 1, 2, 5, 10, 20... that is at most `limit`. */
export function roundStep(limit: number): number {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}
