// A session against agents. The server holds the game; this asks it for one move at a time.

import {
  $,
  dwell,
  make,
  notify,
  onKeys,
  pause,
  recall,
  remember,
  request,
  sameTurn,
  showLog,
} from "./page.js";
import { resultLines, showHint, showWinnings } from "./panels.js";
import { chosenAmount, nudge, offerRaise, pickSize } from "./sizing.js";
import { drawFrame, setTable } from "./table.js";

const OWN = 0;
const HOLD = 500; // milliseconds that a double click may take
const WATCH = 1000; // milliseconds between looks at whether another tab has played on
const CAUGHT_UP = "Play went on elsewhere, and this tab has caught up.";
const NOT_PLAYED = `${CAUGHT_UP} Your move was not played.`;

let state,
  frames = [],
  busy = false,
  caughtUpAt = -HOLD,
  holding;

const phase = () => $("controls").dataset.phase;

const refreshHint = () => showHint(phase() === "turn" && !$("hint").hidden && state.turn);

function setPhase(name, ...status) {
  $("controls").dataset.phase = name;
  $("status").replaceChildren(...status);
  refreshHint();
}

// For a moment no click or tap reaches the controls, as it was aimed at those there before.
function hold() {
  $("controls").classList.add("held");
  clearTimeout(holding);
  holding = setTimeout(() => $("controls").classList.remove("held"), HOLD);
}

function draw(frame) {
  frames.push(frame);
  drawFrame(frame);
  showLog(frames);
  const remark = frame.log.find((line) => line.kind === "remark");
  if (remark) notify(remark.text);
}

// Once the person has folded there is less to wait for.
const linger = () => pause(dwell(frames.at(-1)) * (frames.at(-1).seats[OWN].playing ? 1 : 0.45));

function begin(next) {
  $("title").textContent = next.title;
  $("subtitle").textContent = `Hand ${next.turn[0]}`;
  $("adviser").textContent = `from ${next.adviser}`;
  setTable(next, OWN);
  frames = [];
}

function restore(next) {
  state = next;
  begin(next);
  frames = next.frames.slice(0, -1);
  draw(next.frames.at(-1));
  showWinnings(next.winnings, next.names);
}

async function catchUp(notice) {
  document.activeElement.blur(); // or Enter would bet, in the new spot, what the box then holds
  setPhase("waiting");
  restore(await request("api/state"));
  if (notice) notify(notice);
  caughtUpAt = performance.now();
  hold();
}

// Whether the move was played. If not, the table is shown as it stands.
async function send(action, amount) {
  try {
    state = await request("api/move", { turn: state.turn, action, amount });
  } catch (error) {
    if (!error.status) throw error;
    const movedOn = action === "advance" ? "" : NOT_PLAYED;
    await catchUp(error.status === 409 ? movedOn : error.message);
    return false;
  }
  if (state.first === 0) begin(state);
  for (const [index, frame] of state.frames.entries()) {
    if (index) await linger();
    draw(frame);
  }
  showWinnings(state.winnings, state.names);
  return true;
}

function offerTurn(legal) {
  $("fold").disabled = !legal.fold;
  $("call").disabled = !legal.call;
  const call = legal.call_all_in ? "Call all-in" : "Call";
  $("call").querySelector("span").textContent = legal.price ? call : "Check";
  $("call").querySelector("b").textContent = legal.price;
  offerRaise(legal.raise, legal.no_raise);
  setPhase("turn");
}

function present() {
  if (state.legal) offerTurn(state.legal);
  else if (state.done) setPhase("over", ...resultLines(frames.at(-1)));
  else setPhase("waiting", `${state.names[frames.at(-1).actor]} is thinking…`);
}

// Lets the opponents act until the person is needed, or until another tab turns out to be ahead.
async function carryOn() {
  while (!state.done && !state.legal) {
    present();
    await linger();
    if (!(await send("advance"))) return;
  }
}

// Runs one exchange with the server at a time, and then shows what the table waits for.
async function exchange(steps) {
  busy = true;
  try {
    await steps();
    present();
  } catch (error) {
    notify(error.message);
  }
  busy = false;
}

function move(action, amount) {
  if (phase() !== (action === "deal" ? "over" : "turn") || $(action).disabled) return;
  if (performance.now() - caughtUpAt < HOLD) return notify(NOT_PLAYED);
  document.activeElement.blur();
  setPhase("waiting");
  notify("");
  exchange(async () => (await send(action, amount)) && carryOn());
}

// Follows a tab that plays on, and takes over the opponents' turns from one that has left.
async function watch() {
  if (busy || document.hidden) return;
  const seen = state;
  const now = await request("api/turn").catch(() => null);
  if (!now || busy || state !== seen) return;
  if (!sameTurn(now.turn, state.turn)) exchange(() => catchUp(CAUGHT_UP));
  else if (phase() === "waiting") exchange(carryOn);
}

function setHint(shown) {
  $("hint").hidden = !shown;
  $("hint-toggle").ariaPressed = String(shown);
  remember("hint", shown ? "on" : "off");
  refreshHint();
}

function download() {
  if (!$("download").disabled)
    Object.assign(make("a"), { href: "api/session.phhs", download: "" }).click();
}

export async function startPlay(first) {
  const fold = () => move("fold"),
    call = () => move("call"),
    deal = () => move("deal");
  const raise = () => move("raise", chosenAmount()),
    hint = () => setHint($("hint").hidden);
  for (const [id, act] of Object.entries({ fold, call, raise, deal })) {
    // `detail` counts the clicks in a row, and is 0 for a press by the keyboard.
    $(id).onclick = ({ detail }) => {
      if (detail) hold();
      if (detail < 2) act();
    };
  }
  $("download").onclick = download;
  $("hint-toggle").onclick = hint;
  const arrows = { arrowup: () => nudge(1), arrowdown: () => nudge(-1) };
  const inBox = { ...arrows, enter: raise, escape: () => $("amount").blur() };
  $("amount").onkeydown = (event) => {
    const act = inBox[event.key.toLowerCase()];
    if (!act || event.isComposing) return;
    event.preventDefault();
    act();
  };
  const sizes = Object.fromEntries([1, 2, 3, 4, 5, 6].map((key) => [key, () => pickSize(key - 1)]));
  const letters = { f: fold, c: call, r: raise, n: deal, " ": deal, h: hint, d: download };
  onKeys({ ...letters, ...sizes, ...arrows, b: () => $("amount").focus() }, Object.keys(arrows));
  setHint(recall("hint", "off") === "on");
  restore(first);
  setInterval(watch, WATCH);
  document.addEventListener("visibilitychange", watch);
  await exchange(carryOn);
}
