// Draws one frame of a hand on the felt.

import { layOut } from "./layout.js";
import { $, clamp, make, mini, notify, pace, rankOf, suitIcon } from "./page.js";

const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
const BACK = "??";
const calm = matchMedia("(prefers-reduced-motion: reduce)");

let seats = [],
  parts,
  layout,
  drawn;

function cardElement(card) {
  if (card === BACK) return make("div", "card back");
  const element = make(
    "div",
    `card suit-${card[1]}`,
    make("b", "", rankOf(card)),
    suitIcon(card),
    suitIcon(card),
  );
  element.role = "img";
  element.ariaLabel = `${rankOf(card)} of ${SUITS[card[1]]}`;
  return element;
}

// Cards that are there already stay, so that only new ones are dealt in.
function showCards(holder, cards, best) {
  const kept = [...holder.children];
  cards.forEach((card, place) => {
    let element = kept[place];
    if (element?.dataset.card !== card) {
      element = cardElement(card);
      element.dataset.card = card;
      kept[place] ? kept[place].replaceWith(element) : holder.append(element);
    }
    element.classList.toggle("spare", best.length > 0 && !best.includes(card));
  });
  kept.slice(cards.length).forEach((element) => element.remove());
}

// A pile that grows, and changes colour, with the bet in big blinds.
function pile(blinds) {
  const tier = [1, 5, 25, 100].filter((least) => blinds >= least).length;
  const count = clamp(Math.round(blinds / [1, 1, 5, 25, 100][tier]), 1, 4);
  return make("span", `pile tier-${tier}`, ...Array.from({ length: count }, () => make("i")));
}

function put(element, { x, y }) {
  Object.assign(element.style, { left: `${x}px`, top: `${y}px` });
}

function slide(chips, from, to) {
  if (calm.matches || !pace()) return;
  const ghost = make("div", "bet", chips);
  $("table").append(ghost);
  const path = [from, to].map(({ x, y }, end) => ({
    left: `${x}px`,
    top: `${y}px`,
    opacity: 1 - 0.6 * end,
  }));
  ghost.animate(path, { duration: 420, easing: "ease-in-out" }).onfinish = () => ghost.remove();
}

function arrange() {
  const { clientWidth, clientHeight } = $("stage");
  if (!seats.length || !clientHeight) return;
  layout = layOut(seats.length, clientWidth, clientHeight);
  const { width, height, rail, scale } = layout;
  $("table").className = layout.shape;
  Object.assign($("table").style, {
    width: `${width}px`,
    height: `${height}px`,
    transform: `translate(-50%, -50%) scale(${scale})`,
  });
  parts.felt.style.inset = `${rail.top}px ${rail.x}px ${rail.bottom}px`;
  put(parts.middle, layout.centre);
  seats.forEach((seat, index) => {
    put(seat.root, layout.seats[index]);
    put(seat.bet, layout.seats[index].bet);
    seat.root.dataset.side = layout.seats[index].side < 0 ? "left" : "right";
  });
  if (drawn) drawPots(drawn);
}

// A name that does not fit is cut short before its number, which tells equal names apart.
function nameElement(name) {
  const [, stem, number = ""] = name.match(/^(.*?)( \(\d+\))?$/s);
  return make("span", "name", make("span", "stem", stem), number);
}

function seatElements(name, position, hasButton) {
  const seat = {
    cards: make("div", "cards"),
    stack: make("b", "stack"),
    tag: make("span", "tag"),
    bet: make("div", "bet"),
    crowding: position.length > 3 ? 1.3 : 1, // "UTG+1" leaves the stack less room
  };
  const plate = make(
    "div",
    "plate",
    nameElement(name),
    make("span", "row", make("small", "", position), seat.stack),
  );
  plate.title = name;
  seat.root = make(
    "div",
    "seat",
    seat.cards,
    plate,
    seat.tag,
    hasButton ? make("span", "dealer", "D") : "",
  );
  return seat;
}

// Lays the table for a new hand. `own` is the person's seat, if they have one.
export function setTable(hand, own) {
  seats = hand.names.map((name, seat) =>
    seatElements(name, hand.positions[seat], seat === hand.button),
  );
  seats[own]?.root.classList.add("own");
  parts = {
    felt: make("div", "felt"),
    board: make("div", "board"),
    total: make("div", "total"),
    pots: make("div", "pots"),
  };
  const slots = make(
    "div",
    "slots",
    ...Array.from({ length: hand.board_size }, () => make("i")),
    parts.board,
  );
  parts.middle = make("div", "middle", parts.total, slots, parts.pots);
  $("table").replaceChildren(
    parts.felt,
    parts.middle,
    ...seats.flatMap((seat) => [seat.root, seat.bet]),
  );
  drawn = undefined;
  arrange();
}

export function clearTable() {
  seats = [];
  $("table").replaceChildren();
}

function drawSeat(seat, state, acting, best) {
  const folded = !state.playing;
  seat.root.classList.toggle("acting", acting);
  seat.root.classList.toggle("folded", folded);
  seat.root.classList.toggle("winner", Boolean(state.won));
  showCards(seat.cards, state.cards.length ? state.cards : folded ? [] : [BACK, BACK], best);
  seat.stack.textContent = state.stack;
  seat.stack.style.setProperty("--digits", state.stack.length * seat.crowding);
  const action =
    acting || state.won || (state.holding && state.action === "all-in") ? "" : state.action;
  seat.tag.textContent = action || state.holding.split(",")[0].replace(/^\w+-high /, "");
  seat.tag.className = `tag tag-${action || "holding"}`;
  const chips = state.won
    ? [pile(75), make("b", "", `+${state.won}`)]
    : state.bet
      ? [pile(state.bet_blinds), make("b", "", state.bet)]
      : [];
  seat.bet.replaceChildren(...chips);
  seat.bet.style.setProperty("--digits", seat.bet.textContent.length || 1);
  seat.bet.classList.toggle("won", Boolean(state.won));
}

function drawPots(frame) {
  const gathered = frame.pots.length && !frame.seats.some((seat) => seat.won);
  parts.total.replaceChildren(gathered ? pile(15) : "", "Pot ", make("b", "", frame.total || "0"));
  const label = (name, amount) => make("span", "", `${name}: `, make("b", "", amount));
  const pots = frame.pots.map((pot, index) => label(index ? `Side ${index}` : "Main", pot));
  const rake = frame.rake ? [label("Rake", frame.rake)] : [];
  const boards = frame.other_boards.map((cards) => make("span", "other-board", ...cards.map(mini)));
  parts.pots.replaceChildren(...boards, ...(pots.length > 1 ? pots : []), ...rake);
  // Side pots that the felt has no room for are counted instead, on a button that lists them all.
  const more = make("button"),
    all = pots.map((pot) => pot.textContent).join(" · ");
  more.onclick = () => notify(all);
  for (let kept = pots.length - 1; kept && parts.pots.offsetHeight > layout?.potsHeight; kept--) {
    pots[kept].remove();
    pots[kept - 1].after(more);
    more.textContent = `+${pots.length - kept} more`;
  }
}

export function drawFrame(frame) {
  showCards(parts.board, frame.board, frame.best);
  drawPots(frame);
  frame.seats.forEach((state, index) => {
    drawSeat(seats[index], state, index === frame.actor, frame.best);
    const before = drawn?.seats[index],
      spot = layout?.seats[index].bet;
    if (!before || !spot) return;
    if (before.bet && !state.bet) slide(pile(before.bet_blinds), spot, layout.centre);
    if (state.won && !before.won) slide(pile(75), layout.centre, spot);
  });
  drawn = frame;
}

new ResizeObserver(arrange).observe($("stage"));
