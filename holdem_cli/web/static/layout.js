// Where the seats and their bets go. The table is laid out at a fixed size and then scaled.

import { clamp } from "./page.js";

// Seats at equal steps round the rail, clockwise from the bottom.
function wide(count, aspect) {
  const width = clamp(660 * aspect, 1000, 1160),
    height = 660;
  const radius = 236,
    straight = width / 2 - 84 - radius,
    middle = 346;
  const half = 2 * straight + Math.PI * radius;
  const seats = Array.from({ length: count }, (_, seat) => {
    const side = 2 * seat < count ? -1 : 1;
    const along = (2 * half * Math.min(seat, count - seat)) / count;
    const angle = clamp((along - straight) / radius, 0, Math.PI);
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    const x = width / 2 + side * (Math.min(along, straight, half - along) + radius * sin);
    const y = middle + radius * cos;
    const rise = cos > 0 ? (seat ? 112 : 130) : 78;
    return { x, y, side, bet: { x: x - side * 148 * sin, y: y - rise * cos } };
  });
  const rail = { x: 74, top: middle - radius - 10, bottom: height - middle - radius - 10 };
  const centre = { x: width / 2, y: middle - 8 };
  return { shape: "wide", width, height, rail, seats, centre, text: 14, potsHeight: 40 };
}

// The seats after the person's: up the left side, along the top and down the right side.
function opponents(count, rowsBySide, beside, above, apart) {
  const others = count - 1,
    top = others % 2 ? 1 : others > 4 ? 2 : 0;
  const rows = rowsBySide[(others - top) / 2];
  return [
    ...rows.map(beside(-1)),
    ...[[], [0], [-apart, apart]][top].map(above),
    ...rows.map(beside(1)).reverse(),
  ];
}

// Heights of the seats up one side, by their number. They leave the board's band clear.
const ROWS = [[], [0.34], [0.69, 0.32]];
const MOST_TALL = 7; // players

function tall(count, aspect) {
  const height = clamp(400 / aspect, 520, 720);
  const width = clamp(height * aspect, 400, 460),
    middle = width / 2;
  const head = count === 2 ? 82 : 62;
  const beside = (side) => (share) => {
    const y = share * height;
    const bet = { x: middle + side * (middle - 130), y: y + 2 };
    return { x: middle + side * (middle - 52), y, side, bet };
  };
  const above = (offset) => {
    const bet = { x: middle + 0.65 * offset, y: head + 52 };
    return { x: middle + offset, y: head, side: offset > 0 ? 1 : -1, bet };
  };
  const own = { x: middle, y: height - 40, side: -1, bet: { x: middle, y: height - 146 } };
  const seats = [own, ...opponents(count, ROWS, beside, above, 58)];
  const rail = { x: 26, top: head - 10, bottom: 34 };
  const shape = count === 2 ? "tall duel" : "tall";
  const centre = { x: middle, y: height * 0.505 };
  return { shape, width, height, rail, seats, centre, text: 12, potsHeight: 36 };
}

// As ROWS, for a board that stands between the seats. Only the bets have to clear it.
const LOW_ROWS = [[], [0.27], [0.76, 0.27], [0.76, 0.36, 0.19], [0.87, 0.695, 0.355, 0.18]];

// Small seats, and bets without chips, for a low screen or a crowded phone.
function compact(count, aspect) {
  const height = clamp(376 / aspect, 380, 600);
  const width = clamp(height * aspect, 376, 600),
    middle = width / 2;
  const beside = (side) => (share) => {
    const y = share * height;
    // In the corners, a bet makes way for those of the top seats, or for the person's plate.
    const drop = share < 0.2 ? 25 : share > 0.8 ? -8 : 1;
    const bet = { x: middle + side * (middle - 114), y: y + drop };
    return { x: middle + side * (middle - 41), y, side, bet };
  };
  const above = (offset) => {
    const bet = { x: middle + 0.8 * offset, y: 78 };
    return { x: middle + offset, y: 43, side: offset > 0 ? 1 : -1, bet };
  };
  const own = { x: middle, y: height - 28, side: -1, bet: { x: middle, y: height - 95 } };
  const seats = [own, ...opponents(count, LOW_ROWS, beside, above, 46)];
  const rail = { x: 22, top: 36, bottom: 22 };
  const centre = { x: middle, y: height * 0.51 };
  return { shape: "tall compact", width, height, rail, seats, centre, text: 11, potsHeight: 32 };
}

const LEGIBLE = 10.5; // pixels of a player's name on the screen

// The layout for a space, and the `scale` at which it fits. `text` is its size of a name, and
// `potsHeight` the room for the pots under the board.
export function layOut(count, width, height) {
  const aspect = width / height;
  const upright = count > MOST_TALL ? compact : tall;
  const [usual, small] = [aspect < 1.05 ? upright : wide, compact].map((shape) => {
    const layout = shape(count, aspect);
    return { ...layout, scale: Math.min(width / layout.width, height / layout.height) };
  });
  const size = ({ text, scale }) => text * scale;
  return size(usual) >= Math.min(LEGIBLE, size(small)) ? usual : small;
}
