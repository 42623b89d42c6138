// Where the seats and their bets go. The table is laid out at a fixed size and then scaled.

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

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
  return { shape: "wide", width, height, rail, seats, centre: { x: width / 2, y: middle - 8 } };
}

// Heights of the seats up one side, by their number. They leave the board's band clear.
const ROWS = [[], [0.34], [0.69, 0.32], [0.71, 0.39, 0.24], [0.83, 0.675, 0.39, 0.235]];

function tall(count, aspect) {
  const height = clamp(400 / aspect, count > 7 ? 580 : 520, 720);
  const width = clamp(height * aspect, 400, 460),
    middle = width / 2;
  const others = count - 1,
    top = others % 2 ? 1 : others > 4 ? 2 : 0;
  const head = count === 2 ? 82 : 62;
  const rows = ROWS[(others - top) / 2].map((share) => share * height);
  const beside = (side) => (y) => {
    const bet = { x: middle + side * (middle - 130), y: Math.min(y + 2, height - 148) };
    return { x: middle + side * (middle - 52), y, side, bet };
  };
  const above = (offset) => {
    return {
      x: middle + offset,
      y: head,
      side: offset > 0 ? 1 : -1,
      // Far enough apart for a wide font, such as the DejaVu Sans of a bare Linux.
      bet: { x: middle + 0.55 * offset, y: head + 56 },
    };
  };
  const seats = [
    { x: middle, y: height - 40, side: -1, bet: { x: middle, y: height - 146 } },
    ...rows.map(beside(-1)),
    ...[[], [0], [-58, 58]][top].map(above),
    ...rows.map(beside(1)).reverse(),
  ];
  const rail = { x: 26, top: head - 10, bottom: 34 };
  const shape = count === 2 ? "tall duel" : "tall";
  return { shape, width, height, rail, seats, centre: { x: middle, y: height * 0.505 } };
}

export const layOut = (count, aspect) => (aspect < 1.05 ? tall : wide)(count, aspect);
