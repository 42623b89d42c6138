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
  showLog,
} from "./page.js";
import { showHint, showWinnings } from "./panels.js";
import { chosenAmount, nudge, offerRaise, pickSize } from "./sizing.js";
import { drawFrame, setTable } from "./table.js";

const OWN = 0;

let state,
  frames = [];

const phase = () => $("controls").dataset.phase;

function setPhase(name, status = "") {
  $("controls").dataset.phase = name;
  $("status").textContent = status;
  showHint(name === "turn" && !$("hint").hidden);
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

async function send(action, amount) {
  try {
    state = await request("api/move", { turn: state.turn, action, amount });
  } catch (error) {
    if (!error.status) throw error;
    // 409: another tab has played on, and this one only has to catch up.
    if (error.status !== 409) notify(error.message);
    return restore(await request("api/state"));
  }
  if (state.first === 0) begin(state);
  for (const [index, frame] of state.frames.entries()) {
    if (index) await linger();
    draw(frame);
  }
  showWinnings(state.winnings, state.names);
}

function offerTurn(legal) {
  $("fold").disabled = !legal.fold;
  $("call").disabled = !legal.call;
  $("call").querySelector("span").textContent = legal.price ? "Call" : "Check";
  $("call").querySelector("b").textContent = legal.price;
  offerRaise(legal.raise);
  setPhase("turn");
}

async function carryOn() {
  while (!state.done && !state.legal) {
    setPhase("waiting", `${state.names[frames.at(-1).actor]} to act…`);
    await linger();
    await send("advance");
  }
  if (state.legal) return offerTurn(state.legal);
  const wins = frames.at(-1).log.filter((line) => line.kind === "win");
  setPhase("over", wins.map((line) => `${line.who} ${line.text}`).join(" · "));
}

async function move(action, amount) {
  if (phase() !== (action === "deal" ? "over" : "turn") || $(action).disabled) return;
  document.activeElement.blur();
  setPhase("waiting");
  notify("");
  try {
    await send(action, amount);
    await carryOn();
  } catch (error) {
    notify(error.message);
  }
}

function setHint(shown) {
  $("hint").hidden = !shown;
  $("hint-toggle").ariaPressed = String(shown);
  remember("hint", shown ? "on" : "off");
  showHint(shown && phase() === "turn");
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
  for (const [id, act] of Object.entries({
    fold,
    call,
    raise,
    deal,
    download,
    "hint-toggle": hint,
  })) {
    $(id).onclick = act;
  }
  $("amount").onkeydown = (event) => {
    if (event.key === "Enter") raise();
    if (event.key === "Escape") $("amount").blur();
  };
  const sizes = Object.fromEntries([1, 2, 3, 4, 5, 6].map((key) => [key, () => pickSize(key - 1)]));
  const arrows = { arrowup: () => nudge(1), arrowdown: () => nudge(-1) };
  const letters = { f: fold, c: call, r: raise, n: deal, " ": deal, h: hint, d: download };
  onKeys({ ...letters, ...sizes, ...arrows, b: () => $("amount").focus() }, Object.keys(arrows));
  setHint(recall("hint", "off") === "on");
  restore(first);
  await carryOn();
}
