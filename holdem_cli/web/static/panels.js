// The hint, a hand's result and the session's winnings.

import { $, logLine, make, request, sameTurn, signed, withMinus } from "./page.js";

function drawCurve(curve) {
  const values = curve.length > 1 ? curve : [0, 0];
  const top = Math.max(1, ...values),
    bottom = Math.min(-1, ...values);
  const y = (value) => 4 + (92 * (top - value)) / (top - bottom);
  const points = values
    .map((value, index) => `${(100 * index) / (values.length - 1)},${y(value)}`)
    .join(" ");
  const [zero, area, line] = $("curve").children;
  for (const end of ["y1", "y2"]) zero.setAttribute(end, y(0));
  area.setAttribute("points", `0,${y(0)} ${points} 100,${y(0)}`);
  line.setAttribute("points", points);
  $("curve").setAttribute("class", values.at(-1) < 0 ? "down" : "up");
}

export function showWinnings({ hands, chips, blinds, curve }, names) {
  $("net").replaceWith(Object.assign(signed(chips[0]), { id: "net" }));
  $("hands-played").textContent = `${hands} hand${hands === 1 ? "" : "s"}`;
  $("download").disabled = !hands;
  const order = names.map((_, seat) => seat).sort((a, b) => blinds[b] - blinds[a]);
  const row = (seat) => {
    const won = withMinus(blinds[seat].toLocaleString("en-US", { minimumFractionDigits: 1 }));
    const cells = [make("span", "", names[seat]), make("small", "", `${won} bb`)];
    return make("li", seat ? "" : "own", ...cells, signed(chips[seat]));
  };
  $("standings").replaceChildren(...order.map(row));
  drawCurve(curve);
}

function hintRow({ action, label, probability }) {
  const row = make(
    "div",
    `choice choice-${action}`,
    make("span", "", label),
    make("b", "", `${Math.round(100 * probability)}%`),
  );
  row.style.setProperty("--share", `${100 * probability}%`);
  return row;
}

let asking;

// Shows the hint for the person's `turn`, or without one a blank.
export async function showHint(turn) {
  // A browser keeps few connections to a server, and slow hints must not take them all.
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const show = (...children) => signal.aborted || $("hint-body").replaceChildren(...children);
  show(make("p", "", turn ? "Thinking…" : "Shown on your turn."));
  if (!turn) return;
  try {
    const hint = await request("api/hint", null, signal);
    if (!sameTurn(hint.turn, turn)) return; // this tab is behind, and is about to catch up
    show(
      ...hint.choices
        .filter((choice) => choice.probability >= 0.005 || choice.action !== "raise")
        .map(hintRow),
    );
  } catch (error) {
    show(make("p", "", error.message));
  }
}

// Who won each pot, and the rake. With many pots, the winning hands are left to the log.
export function resultLines({ log }) {
  const lines = log.filter(({ kind }) => kind === "win" || kind === "rake");
  const brief = (text) => (lines.length > 2 ? text.split(" with ")[0] : text);
  return lines.map((line) => logLine("p", { ...line, text: brief(line.text) }));
}
