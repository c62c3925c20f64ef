// The side bar's lists of findings, points and branches.

import { choosePoint, edit } from "./actions";
import { element, make, rounded } from "./dom";
import { findPoint, gradeOf, nameOf } from "./network";
import { colours } from "./pen";
import type { Branch, Point } from "./server";
import { change, state, watch } from "./state";

function row(
  mark: string,
  colour: string,
  middle: string | HTMLElement,
  last: string,
  choose: () => void,
): HTMLLIElement {
  const [item, first] = [make("li"), make("span", mark)];
  first.style.color = colour;
  item.append(first, typeof middle === "string" ? make("span", middle) : middle, make("span", last));
  item.onclick = choose;
  return item;
}

function pointRow(point: Point): HTMLLIElement {
  const name = Object.assign(make("input"), { id: `name-${point.id}`, value: point.label, placeholder: "name" });
  name.onblur = () => name.value !== point.label && edit({ action: "name", point: point.id, label: name.value });
  name.onkeydown = ({ key }) => {
    if (key === "Escape") name.value = point.label;
    if (key === "Escape" || key === "Enter") name.blur();
  };
  return row(String(point.id), colours[point.role], name, point.role, () => choosePoint(point));
}

function branchRow({ id, ends, length, vertices }: Branch): HTMLLIElement {
  const names = ends.map(findPoint).map((point) => (point ? point.label || `point ${nameOf(point)}` : "fork"));
  const colour = state.network.gaps.some((gap) => gap.branch === id) ? colours.unsupported : colours.centreline;
  const choose = (): void => change({ branch: id, cursor: vertices[vertices.length >> 1].position });
  return row(String(id), colour, names.join(" → "), `${rounded(length)} mm`, choose);
}

/** The whole network's unsupported stretches, and the chosen branch's narrowings. */
function findingRows(): HTMLLIElement[] {
  const { network, course } = state;
  const gaps = network.gaps.map(({ branch, position, length }) =>
    row(String(branch), colours.unsupported, "unsupported", `${rounded(length)} mm`, () =>
      change({ branch, cursor: position }),
    ),
  );
  const narrowings = course?.narrowings.map((found) => {
    const byArea = found.byArea === null ? "" : `${found.byArea.toFixed(0)} % by area`;
    return row(String(state.branch), colours.stenosis, gradeOf(found), byArea, () =>
      change({ cursor: course.stations[found.narrowest].position }),
    );
  });
  return [...gaps, ...(narrowings ?? [])];
}

/** A name that is being typed survives the reply to an earlier edit. */
function showPoints(): void {
  const typing = element("points").querySelector("input:focus") as HTMLInputElement | null;
  if (typing) typing.onblur = null;
  element("points").replaceChildren(...state.network.points.map(pointRow));
  const again = typing && element<HTMLInputElement>(typing.id);
  if (typing && again) Object.assign(again, { value: typing.value }).focus();
}

function markChosen(list: string, items: { id: number }[], chosen: number): void {
  const rows = [...element(list).children];
  rows.forEach((item, index) => item.classList.toggle("chosen", items[index].id === chosen));
  element(list).querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

export function nameChosenPoint(): void {
  if (state.point) element<HTMLInputElement>(`name-${state.point}`).select();
}

export function startLists(): void {
  watch(showPoints, () => [state.network]);
  watch(
    () => element("branches").replaceChildren(...state.network.branches.map(branchRow)),
    () => [state.network],
  );
  watch(
    () => element("findings").replaceChildren(...findingRows()),
    () => [state.network, state.course],
  );
  watch(
    () => markChosen("points", state.network.points, state.point),
    () => [state.network, state.point],
  );
  watch(
    () => markChosen("branches", state.network.branches, state.branch),
    () => [state.network, state.branch],
  );
}
