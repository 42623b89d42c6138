// The dialog over the viewer's table, with the list of hands and the players' results.

import { filterHands, showHands, startHandList } from "./hand-list.js";
import { $ } from "./page.js";
import { showPlayers, startPlayerList } from "./player-list.js";

const dialog = $("overview");

// Whether the last click put something else under the pointer.
let changed = false;

function turnTo(view) {
  for (const name of ["hands", "players"]) {
    $(`${name}-view`).hidden = name !== view;
    $(`tab-${name}`).ariaPressed = name === view;
  }
}

function close() {
  changed = true;
  dialog.close();
}

// The second click of a double-click is not meant for what the first has brought up.
function dropSecondClick(event) {
  if (event.detail > 1 && changed) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "mousedown") changed = false;
}

// `viewer` can pause, tell the place of its hand, and pick another. Gives what opens each view.
export function startOverview(viewer) {
  const opener = (view, show) => () => {
    viewer.pause();
    turnTo(view);
    changed = true;
    if (!dialog.open) dialog.showModal();
    $(`tab-${view}`).focus();
    show();
  };
  const views = { hands: opener("hands", showHands), players: opener("players", showPlayers) };
  startHandList({ ...viewer, pick: (...hand) => (close(), viewer.pick(...hand)) });
  startPlayerList((player) => opener("hands", () => filterHands({ player }))());
  for (const [view, open] of Object.entries(views))
    $(`open-${view}`).onclick = $(`tab-${view}`).onclick = open;
  $("close-overview").onclick = close;
  // Space would press the button that opened the dialog, once that has the focus back.
  dialog.onclose = () => dialog.open || document.activeElement.blur();
  for (const type of ["mousedown", "click"]) addEventListener(type, dropSecondClick, true);
  return views;
}
