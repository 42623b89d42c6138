// A reviewed hand's decisions with their costs, and the solver's grid at one of them.

import { loader, remark } from "./lists.js";
import { $, make, mini, withMinus } from "./page.js";

const load = loader($("grid-body"));
const blinds = (amount) => `${withMinus(amount.toFixed(2))} bb`;
const SLIGHT = 0.005; // big blinds, and the fullness of a cell

function cellElement([name, fullness], { bands, own }) {
  const fill = make("div", "fill");
  fill.style.height = `${100 * fullness}%`;
  for (const { colour, cells } of bands.toReversed()) {
    const part = fill.appendChild(make("i"));
    Object.assign(part.style, { background: colour, width: `${100 * (cells[name] ?? 0)}%` });
  }
  const kinds = `cell${name === own ? " own" : ""}${fullness < SLIGHT ? " out" : ""}`;
  return make("div", kinds, fill, make("span", "", name));
}

async function showGrid(place, decision) {
  const cards = (text) => text.split(" ").map(mini);
  $("grid-title").replaceChildren(...cards(decision.cards), "\u00a0on ", ...cards(decision.board));
  $("grid-values").replaceChildren(
    ...Object.entries(decision.values_bb).flatMap(([action, value]) => {
      const marks = [action === decision.action && "played", action === decision.better && "best"];
      const note = marks.filter(Boolean).join(", ");
      return [make("dt", "", action + (note && ` (${note})`)), make("dd", "", blinds(value))];
    }),
  );
  $("grid-body").replaceChildren(remark("Solving…"));
  $("grid").showModal();
  const grid = await load("api/grid", { place, number: decision.number });
  if (!grid) return;
  const keys = grid.bands.map(({ colour, legend }) => {
    const swatch = make("i");
    swatch.style.background = colour;
    return make("span", "", swatch, legend);
  });
  $("grid-body").replaceChildren(
    make("div", "cells", ...grid.cells.map((cell) => cellElement(cell, grid))),
    make("div", "legend", ...keys),
    remark("A cell is filled as high as its weight in the range. The ringed one was held."),
  );
}

// `goTo` shows a step of the hand.
export function showDecisions(place, decisions = [], goTo) {
  const row = (decision) => {
    const { street, action, better, loss_bb } = decision,
      costly = loss_bb >= SLIGHT;
    const button = make(
      "button",
      "",
      make("span", "", `${street}: ${action}`, costly ? make("small", "", `Better: ${better}`) : ""),
      make("b", costly ? "down" : "", blinds(costly ? -loss_bb : 0)),
    );
    button.onclick = () => (goTo(decision.step), showGrid(place, decision));
    return make("li", "", button);
  };
  $("review").hidden = !decisions.length;
  $("decisions").replaceChildren(...decisions.map(row));
}

$("close-grid").onclick = () => $("grid").close();
$("grid").onclose = () => document.activeElement.blur();
