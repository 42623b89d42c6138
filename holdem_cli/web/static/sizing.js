// The bet size: the pot-fraction buttons, the slider and the box, kept in step.

import { $, clamp, figure, make, selectOnFocus } from "./page.js";

const CURVE = 2.2; // gives most of the slider to the small bets, which are the usual ones

// Commas and spaces count only between thousands: "1,2" is no 12.
const WHOLE = /^(\d+|\d{1,3}([,\s]\d{3})+)$/;

let raise = null,
  whyNot = "";

// The amount in the box if it is a legal raise, else null.
export function chosenAmount() {
  const text = $("amount").value.trim();
  const amount = WHOLE.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
  return raise && amount >= raise.least && amount <= raise.most ? amount : null;
}

function reflect(moveSlider = true) {
  const amount = chosenAmount();
  $("raise").disabled = amount === null;
  const invalid = raise !== null && amount === null;
  $("amount").ariaInvalid = String(invalid);
  $("amount-rule").textContent = invalid
    ? `${raise.verb} a whole number from ${figure(raise.least)} to ${figure(raise.most)}.`
    : "";
  $("raise").querySelector("span").textContent =
    amount && amount === raise.all_in ? "All-in" : (raise?.verb ?? "Raise");
  const range = raise ? `${figure(raise.least)} – ${figure(raise.most)}` : whyNot;
  $("raise").querySelector("b").textContent = amount ? figure(amount) : range;
  const picked = raise?.sizes.findIndex((size) => size.amount === amount);
  [...$("sizes").children].forEach(
    (button, index) => (button.ariaPressed = String(index === picked)),
  );
  if (amount && moveSlider) {
    $("slider").value =
      1000 * ((amount - raise.least) / (raise.slider_most - raise.least || 1)) ** (1 / CURVE);
  }
  $("slider").ariaValueText = $("amount").value;
  $("slider").style.setProperty("--filled", `${$("slider").value / 10}%`);
}

function choose(amount, moveSlider = true) {
  $("amount").value = clamp(amount, raise.least, raise.most);
  reflect(moveSlider);
}

export const nudge = (blinds) =>
  raise && choose((chosenAmount() ?? raise.least) + blinds * raise.step);
export const pickSize = (index) => raise?.sizes[index] && choose(raise.sizes[index].amount);

export function offerRaise(offer, cause) {
  [raise, whyNot] = [offer, cause];
  $("sizing").hidden = !raise || raise.least === raise.most;
  const button = ({ label, amount }) =>
    Object.assign(make("button", "size", label), { onclick: () => choose(amount) });
  $("sizes").replaceChildren(...(raise?.sizes ?? []).map(button));
  raise ? choose(raise.least) : reflect();
}

$("amount").oninput = () => reflect();
selectOnFocus($("amount"));
$("slider").oninput = () => {
  const share = $("slider").value / 1000;
  const exact = raise.least + (raise.slider_most - raise.least) * share ** CURVE;
  const grain = raise.step % 10 ? 1 : raise.step / 10;
  choose(share % 1 ? Math.round(exact / grain) * grain : exact, false);
};
