// Steps through a hand-history file. The address holds the hand and the step, so a reload keeps them.

import { $, dwell, notify, onKeys, pace, request, showLog } from "./page.js";
import { clearTable, drawFrame, setTable } from "./table.js";

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

let count,
  number,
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
  const address = `#${number}.${step}`;
  noting = setTimeout(() => history.replaceState(null, "", address), 100);
}

async function open(wanted, at = 0) {
  number = clamp(wanted, 1, count);
  $("hand-number").value = number;
  $("previous-hand").disabled = number === 1;
  $("next-hand").disabled = number === count;
  hand = await request(`api/hands/${number}`).catch((error) => ({
    frames: [],
    caveat: error.message,
  }));
  $("title").textContent = hand.title ?? "Hand history";
  notify(hand.caveat);
  hand.frames.length ? setTable(hand) : clearTable();
  showStep(at);
}

async function forward() {
  if (step < lastStep()) showStep(step + 1);
  else if (number < count) await open(number + 1);
}

async function back() {
  if (step > 0) showStep(step - 1);
  else if (number > 1) await open(number - 1, Infinity);
}

function stop() {
  clearTimeout(timer);
  timer = null;
  $("run").textContent = "Play";
}

function run() {
  if (step === lastStep() && number === count) return stop();
  $("run").textContent = "Pause";
  const wait = step === lastStep() ? 1800 : 1.3 * dwell(hand.frames[step]);
  const playOn = () => timer === mine && forward().then(run);
  const mine = (timer = setTimeout(() => inTurn(playOn), wait * Math.max(pace(), 0.2)));
}

// The person takes over from the playback.
const takeOver = (act) => inTurn(() => (stop(), act()));
const byHand = (act) => () => takeOver(act);

function openFromAddress() {
  const [wanted, at] = location.hash
    .slice(1)
    .split(".")
    .map((part) => parseInt(part));
  return takeOver(() => open(wanted || 1, at || 0));
}

export async function startHistory({ file, hands }) {
  count = hands;
  $("subtitle").textContent = file;
  $("hand-count").textContent = `of ${hands.toLocaleString("en-US")}`;
  const previous = byHand(() => open(number - 1)),
    next = byHand(() => open(number + 1));
  const toggle = () => inTurn(() => (timer === null ? run() : stop()));
  $("previous-hand").onclick = previous;
  $("next-hand").onclick = next;
  $("back").onclick = byHand(back);
  $("forward").onclick = byHand(forward);
  $("run").onclick = toggle;
  $("scrubber").oninput = ({ target: { value } }) => takeOver(() => showStep(Number(value)));
  // Playback would write the next hand's number over what is being typed.
  $("hand-number").onfocus = () => inTurn(stop);
  $("hand-number").onchange = ({ target: { value } }) => {
    takeOver(() => open(parseInt(value.replaceAll(",", "")) || number));
    $("hand-number").blur();
  };
  const arrows = {
    arrowleft: byHand(back),
    arrowright: byHand(forward),
    arrowup: previous,
    arrowdown: next,
  };
  const ends = { home: byHand(() => showStep(0)), end: byHand(() => showStep(Infinity)) };
  onKeys({ ...arrows, ...ends, " ": toggle }, Object.keys(arrows));
  addEventListener("hashchange", openFromAddress);
  await openFromAddress();
}
