// Steps through a history. The address holds the hand's file and number and the step, so a reload
// or a bookmark finds them again, also once the folder has more files.

import { startOverview } from "./overview.js";
import { $, clamp, dwell, figure, make, notify, onKeys, pace, request } from "./page.js";
import { selectOnFocus, showLog } from "./page.js";
import { showDecisions } from "./review.js";
import { clearTable, drawFrame, setTable } from "./table.js";

let file,
  count,
  reading,
  place,
  listed = null, // the query of the list that this hand was picked from
  hand = { frames: [] },
  step = 0,
  timer = null,
  noting,
  queue = Promise.resolve();

// Each command waits for those before it, so what it does never depends on how fast a hand loads.
const inTurn = (act) => (queue = queue.then(act).catch(reportError));

const lastStep = () => Math.max(0, hand.frames.length - 1);

function showStep(wanted) {
  step = clamp(wanted, 0, lastStep());
  if (hand.frames.length) drawFrame(hand.frames[step]);
  showLog(hand.frames.slice(0, step + 1));
  Object.assign($("scrubber"), { max: lastStep(), value: step });
  $("scrubber").style.setProperty("--filled", `${(100 * step) / (lastStep() || 1)}%`);
  // Browsers limit how often the address may change.
  clearTimeout(noting);
  if (!hand.bookmark) return;
  const parts = Object.entries(hand.bookmark).filter(([, value]) => value);
  const address = `#${new URLSearchParams([...parts, ["step", step]])}`;
  noting = setTimeout(() => history.replaceState(null, "", address), 100);
}

// Asks until the server has read far enough to answer.
async function ask(path, query) {
  for (let waited = false; ; waited = true) {
    const answer = await request(`${path}?${new URLSearchParams(query)}`);
    if (answer.read === undefined) return waited && notify(""), answer;
    notify(`Looking for that hand: ${figure(answer.read)} read so far.`);
  }
}

// The place of the next (1) or previous (-1) hand, if there is one.
function neighbour(direction) {
  if (hand.listed) return hand.listed[direction > 0 ? "after" : "before"][0];
  const wanted = place + direction;
  return wanted >= 1 && wanted <= count ? wanted : undefined;
}

// The box holds the number that the file gives the hand. Its place is told beside that.
function showNumber() {
  const name = hand.name ?? "";
  Object.assign($("hand-number"), { value: name, title: name });
  $("hand-number").style.setProperty("--letters", name.length);
  showCount();
}

function showCount() {
  const { at, count: all } = hand.listed ?? { at: place, count },
    kind = hand.listed ? " listed" : reading ? " so far" : "";
  $("hand-count").textContent = `${place ? figure(at) : "–"} of ${figure(all)}${kind}`;
  $("previous-hand").disabled = !neighbour(-1);
  $("next-hand").disabled = !neighbour(1);
}

function show(found, at) {
  hand = found;
  if (!hand.listed) listed = null;
  showNumber();
  $("subtitle").textContent = hand.source || file;
  $("title").textContent = $("title").title = hand.title ?? "Hand history";
  notify(hand.caveat);
  hand.frames.length ? setTable(hand) : clearTable();
  showDecisions(place, hand.decisions, (wanted) => takeOver(() => showStep(wanted)));
  showStep(at);
}

function showNone(caveat) {
  place = 0;
  show({ frames: [], caveat }, 0);
}

async function open(wanted, at = 0) {
  try {
    const found = await ask("api/hand", { place: wanted, ...(listed && { ...listed, listed: "" }) });
    place = wanted;
    show(found, at);
  } catch (error) {
    error.status ? showNone(error.message) : notify(error.message);
  }
}

async function turnTo(direction, at = 0) {
  if (neighbour(direction)) await open(neighbour(direction), at);
}

// A step forward (1) or back (-1). From the hand's end it goes on to the neighbour, unless `within`.
async function move(direction, within = false) {
  if (step !== (direction > 0 ? lastStep() : 0)) showStep(step + direction);
  else if (!within) await turnTo(direction, direction > 0 ? 0 : Infinity);
}

// A number that no hand has is taken for a place, as in a file whose numbers are a site's.
async function openTyped(text) {
  const name = text.trim().replace(/^#/, "").replace(/(?<=\d),(?=\d)/g, "");
  if (!name) return showNumber();
  const found = await ask("api/place", { name, near: place });
  listed = null;
  if (found.place) return open(found.place);
  const counted = /^\d+$/.test(name) && name >= 1 && name <= count;
  counted ? await open(Number(name)) : showNumber();
  const instead = counted ? `, so this is ${figure(place)} of ${figure(count)}` : "";
  notify(`No hand is numbered ${name}${instead}. ${hand.caveat}`.trim());
}

function stop() {
  clearTimeout(timer);
  timer = null;
  $("run").textContent = "Play";
}

function run() {
  if (step === lastStep() && !neighbour(1)) return stop();
  $("run").textContent = "Pause";
  const wait = step === lastStep() ? 1800 : 1.3 * dwell(hand.frames[step]);
  const playOn = () => timer === mine && move(1).then(run);
  const mine = (timer = setTimeout(() => inTurn(playOn), wait * Math.max(pace(), 0.2)));
}

// The person takes over from the playback.
const takeOver = (act) => inTurn(() => (stop(), act()));
const byHand = (act) => () => takeOver(act);

async function openAddress(address) {
  listed = null;
  const query = Object.fromEntries(new URLSearchParams(address));
  if (!query.hand) {
    // A place and a step, as in #12.4.
    const [wanted, at] = address.split(".").map((part) => parseInt(part));
    return open(wanted || 1, at || 0);
  }
  const found = await ask("api/bookmark", query).catch(() => ({}));
  if (found.place) return open(found.place, parseInt(query.step) || 0);
  showNone(`There is no hand ${query.hand} in ${query.file || file}.`);
}

const openFromAddress = () => {
  const address = location.hash.slice(1);
  return takeOver(() => openAddress(address));
};

// Follows the server's reading until it has all the hands.
async function follow(state) {
  ({ file, hands: count, reading } = state);
  $("left-out").hidden = !state.left_out.length;
  $("left-out").lastChild.replaceChildren(...state.left_out.map((text) => make("li", "", text)));
  showCount();
  if (reading) setTimeout(() => request("api/state").then(follow, () => follow(state)), 700);
}

export async function startHistory(state) {
  follow(state);
  const previous = byHand(() => turnTo(-1)),
    next = byHand(() => turnTo(1));
  const toggle = () => inTurn(() => (timer === null ? run() : stop()));
  $("previous-hand").onclick = previous;
  $("next-hand").onclick = next;
  // Only the first of several quick clicks may leave the hand, so no hand or result flashes past.
  $("back").onclick = ({ detail }) => takeOver(() => move(-1, detail > 1));
  $("forward").onclick = ({ detail }) => takeOver(() => move(1, detail > 1));
  $("run").onclick = toggle;
  $("scrubber").oninput = ({ target: { value } }) => takeOver(() => showStep(Number(value)));
  selectOnFocus($("hand-number"));
  // Playback would write the next hand's number over what is being typed.
  $("hand-number").onfocus = () => inTurn(stop);
  $("hand-number").onchange = ({ target: { value } }) => {
    takeOver(() => openTyped(value).catch((error) => notify(error.message)));
    $("hand-number").blur();
  };
  const arrows = {
    arrowleft: byHand(() => move(-1)),
    arrowright: byHand(() => move(1)),
    arrowup: previous,
    arrowdown: next,
  };
  const ends = { home: byHand(() => showStep(0)), end: byHand(() => showStep(Infinity)) };
  const views = startOverview({
    pause: () => inTurn(stop),
    place: () => place,
    pick: (wanted, among) => takeOver(() => ((listed = among), open(wanted))),
  });
  onKeys({ ...arrows, ...ends, " ": toggle, l: views.hands, p: views.players }, Object.keys(arrows));
  addEventListener("hashchange", openFromAddress);
  await openFromAddress();
}
