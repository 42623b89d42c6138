// The table of the players' results. A heading sorts it, and a name leads to that player's hands.

import { loader, onTyping, remark } from "./lists.js";
import { $, figure, make, signed, withMinus } from "./page.js";

const find = $("find-player"),
  results = $("player-rows"),
  load = loader(results);

let order = { sort: "hands", rising: false },
  choose;

function heading([sort, text]) {
  const sorted = sort === order.sort,
    cell = make("th", "", make("button", "", text));
  if (sorted) cell.ariaSort = order.rising ? "ascending" : "descending";
  cell.firstChild.onclick = async () => {
    order = { sort, rising: sorted ? !order.rising : sort === "name" };
    await showPlayers();
    results.querySelector("[aria-sort] button")?.focus();
  };
  return cell;
}

function rowElement([name, ...figures], headings) {
  const link = make("button", "", make("bdi", "", name));
  link.onclick = () => choose(name);
  const cells = figures.map((text, column) => {
    const label = headings[column + 1],
      cell = make("td", "", label === "Net" ? signed(text) : withMinus(text));
    cell.dataset.label = label; // a phone shows it with the figure
    return cell;
  });
  return make("tr", "", make("th", "", link), ...cells);
}

export async function showPlayers() {
  const answer = await load("api/players", { find: find.value, ...order });
  if (!answer) return;
  const { title, columns, rows, note, found } = answer;
  const table = make(
    "table",
    "",
    make("thead", "", make("tr", "", ...Object.entries(columns).map(heading))),
    make("tbody", "", ...rows.map((row) => rowElement(row, Object.values(columns)))),
  );
  const more = `These are the first ${rows.length} of ${figure(found)}. Type a name to find another.`;
  results.replaceChildren(
    remark(`${title}. ${note}`),
    rows.length ? table : remark(find.value ? "No player fits." : "No hand has a result."),
    found > rows.length ? remark(more) : "",
  );
}

export function startPlayerList(onChoice) {
  choose = onChoice;
  onTyping(find, showPlayers);
}
