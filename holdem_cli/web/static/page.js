// What both modes share: elements, figures, requests, the notice, the log, keys and pace.

export const $ = (id) => document.getElementById(id);

// Children that are strings become text nodes, so no name can ever be read as HTML.
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function suitIcon(card) {
  const [svg, use] = ["svg", "use"].map((tag) =>
    document.createElementNS($("curve").namespaceURI, tag),
  );
  use.setAttribute("href", `#suit-${card[1]}`);
  svg.append(use);
  return svg;
}

export const rankOf = (card) => card[0].replace("T", "10");

// A card within a line of text.
export const mini = (card) =>
  card === "??"
    ? make("span", "mini unseen", "?")
    : make("span", `mini suit-${card[1]}`, rankOf(card), suitIcon(card));

export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const figure = (count) => count.toLocaleString("en-US");
export const withMinus = (text) => text.replace(/^-(?=\d)/, "−");

// An amount with its sign, in the colour of a win or a loss.
export const signed = (text) => make("b", { "+": "up", "-": "down" }[text[0]], withMinus(text));

const NO_ANSWER = "The table does not answer. Is “holdem play” still running? Reload to try again.";

// A `body` makes the request a POST, and a `signal` can call it off.
export async function request(path, body, signal) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await fetch(path, { ...(body && post), signal });
    answer = await response.json();
  } catch {
    throw new Error(NO_ANSWER);
  }
  if ($("notice-text").textContent === NO_ANSWER) notify("");
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export const sameTurn = (one, other) => String(one) === String(other);

export function notify(text) {
  $("notice-text").textContent = text;
  $("notice").hidden = !text;
}

// A line of the action log, as an element with this tag.
export function logLine(tag, { kind, who, text, cards }) {
  const name = who ? [make("b", "", who), " "] : [];
  return make(tag, `line-${kind}`, ...name, text, " ", ...cards.map(mini));
}

const scrollLog = () => ($("log").scrollTop = $("log").scrollHeight);
new ResizeObserver(scrollLog).observe($("log"));

export function showLog(frames) {
  $("log").replaceChildren(...frames.flatMap(({ log }) => log).map((line) => logLine("li", line)));
  scrollLog();
}

// `keys` maps a key's lower-case name to what it does; only those in `repeating` may be held down.
// None of them acts while the person types in a box, or while a dialog is open.
export function onKeys(keys, repeating) {
  const always = { "?": () => $("keys").showModal(), escape: () => notify("") };
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const typing = event.target.matches("input:not([type=range]), select");
    const pressing = key === " " && event.target.matches("button:enabled");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (modified || typing || pressing || document.querySelector("dialog[open]")) return;
    const act = keys[key] ?? always[key];
    if (!act) return;
    event.preventDefault();
    if (!event.repeat || repeating.includes(key)) act();
  });
  // A clicked button lets go of the focus, or Space would press it again.
  document.addEventListener(
    "click",
    (event) => event.detail && event.target.closest("button")?.blur(),
  );
}

// What is typed into a box replaces its number. Firefox would let a click undo the selection.
export function selectOnFocus(box) {
  box.addEventListener("focus", () => box.select());
  box.addEventListener("mousedown", (event) => {
    if (document.activeElement === box) return;
    event.preventDefault();
    box.focus();
  });
}

export const pace = () => Number($("speed").value);
export const pause = (milliseconds) =>
  new Promise((done) => setTimeout(done, milliseconds * pace()));

// How long a frame stays up before the next: long enough to read what it shows.
export function dwell(frame) {
  const kind = frame.log.at(-1)?.kind;
  return { fold: 380, board: 850, show: 1100, return: 350 }[kind] ?? 650;
}

// Browsers that block storage throw on any use of it; the settings then last until a reload.
export function recall(name, otherwise) {
  try {
    return localStorage.getItem(name) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(name, value);
  } catch {}
}
