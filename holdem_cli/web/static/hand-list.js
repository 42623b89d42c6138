// The list of a file's hands, a page at a time. The server filters and sorts it.

import { loader, onTyping, remark } from "./lists.js";
import { $, figure, make, mini, signed } from "./page.js";

const HEADINGS = ["Hand", "Players", "Board", "Pot", "Result"];
const fields = $("filters").elements,
  load = loader($("hand-rows"));

let viewer, menus, page;

const named = (name, ...rest) => make("span", "named", make("bdi", "", name), ...rest);

function rowElement(row) {
  const seats = row.seats.map(({ name, cards }) => named(name, ...cards.map(mini)));
  const folded = row.folded ? make("small", "", `+${row.folded} folded`) : "";
  const results = row.results.map(({ name, net }) => named(name, signed(net)));
  const sizes = [row.unit, row.blinds].filter(Boolean).map((text) => make("small", "", text));
  const cost = row.cost === null ? "" : make("small", "cost", `Cost ${row.cost.toFixed(2)} bb`);
  const state = { mismatched: "Damaged", skipped: "Skipped", matched: "No result" }[row.status];
  const element = make(
    "button",
    `hand ${row.status}`,
    make("b", "number", row.name),
    make("span", "seats", ...seats, folded),
    make("span", "dealt", ...row.boards.map((board) => make("div", "", ...board.map(mini)))),
    make("span", "size-of-pot", make("b", "", row.pot), ...sizes),
    make("span", "results", ...(results.length ? results : [make("b", "state", state)]), cost),
    row.caveat ? make("small", "caveat", row.caveat) : "",
  );
  if (row.place === viewer.place()) element.ariaCurrent = true;
  const among = page.whole ? null : page.query;
  element.onclick = () => viewer.pick(row.place, among);
  return element;
}

function damageLink() {
  if (!menus.damaged || fields.only.value === "damaged") return "";
  const hands = `${figure(menus.damaged)} damaged hand${menus.damaged > 1 ? "s" : ""}`;
  const link = make("button", "damage", `Show the ${hands}`);
  link.onclick = () => filterHands({ only: "damaged" });
  return link;
}

// Shows the page with the hand that is `at` an index of the list, or at a `place` in the file.
async function showPage(where = { at: 0 }) {
  const query = Object.fromEntries(new FormData($("filters")));
  const answer = await load("api/hands", { ...query, ...where });
  if (!answer) return;
  const { count, first, rows } = (page = { ...answer, query });
  const headings = make("div", "hand headings", ...HEADINGS.map((text) => make("span", "", text)));
  const body = rows.length ? [headings, ...rows.map(rowElement)] : [remark("No hand fits.")];
  $("hand-rows").replaceChildren(damageLink(), ...body);
  $("hand-rows").scrollTop = 0;
  const letters = Math.max(4, ...rows.map(({ name }) => name.length));
  $("hand-rows").style.setProperty("--letters", Math.min(letters, 15));
  const span = `${figure(first + 1)}–${figure(first + rows.length)}`;
  $("listed").textContent = rows.length ? `${span} of ${figure(count)}` : "0 hands";
  $("previous-page").disabled = first === 0;
  $("next-page").disabled = first + rows.length === count;
}

function fillMenus() {
  const options = (labels) => Object.entries(labels).map(([key, text]) => new Option(text, key));
  const players = menus.players.map((name) => new Option(name, name));
  fields.player.replaceChildren(new Option("All players", ""), ...players);
  fields.only.replaceChildren(...options(menus.filters));
  fields.sort.replaceChildren(...options(menus.orders));
}

async function haveMenus() {
  if (!menus && (menus = await load("api/menus"))) fillMenus();
  return Boolean(menus);
}

// Lists the hands of one player, or of one kind, in place of the present search.
export async function filterHands({ player = "", only = "all" }) {
  if (!(await haveMenus())) return;
  // The menu has room only for the players with the most hands.
  if (![...fields.player.options].some(({ value }) => value === player))
    fields.player.add(new Option(player, player));
  fields.find.value = "";
  fields.player.value = player;
  fields.only.value = only;
  await showPage();
}

// Shows the list as it was left, at the hand that is on the table.
export async function showHands() {
  if (!(await haveMenus())) return;
  await showPage({ place: viewer.place() });
  const current = $("hand-rows").querySelector("[aria-current]");
  current?.scrollIntoView({ block: "center" });
}

export function startHandList(controls) {
  viewer = controls;
  const search = async () => (await haveMenus()) && showPage();
  onTyping(fields.find, search);
  for (const menu of [fields.player, fields.only, fields.sort]) menu.onchange = search;
  $("filters").onsubmit = (event) => {
    event.preventDefault();
    fields.find.blur(); // puts a phone's keyboard away
  };
  $("previous-page").onclick = () => showPage({ at: page.first - 1 });
  $("next-page").onclick = () => showPage({ at: page.first + page.rows.length });
  $("previous-page").disabled = $("next-page").disabled = true;
}
