// The page's elements. Words always go in as text.

export function element<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = ""): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

export function say(id: "message" | "position" | "saved", text: string, alarm = false): void {
  element(id).textContent = text;
  element(id).classList.toggle("alarm", alarm);
}

export const describeError = (error: unknown): string => (error instanceof Error ? error.message : String(error));
export const complain = (error: unknown): void => say("message", describeError(error), true);

/** Three significant digits, or all before the point. */
export const rounded = (value: number): string =>
  Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
