// Squares and placements, for drawing only.

/** The piece on each occupied square, as FEN letters. */
export function placement(fen: string): Map<string, string> {
  const cells = (fen.split(" ")[0] ?? "").replaceAll("/", "").replace(/\d/g, (n) => ".".repeat(Number(n)));
  return new Map([...cells].flatMap((piece, i) => (piece === "." ? [] : [[squareAt(i), piece] as const])));
}

const squareAt = (i: number) => `${"abcdefgh"[i % 8]}${8 - Math.floor(i / 8)}`;

export const ends = (uci: string): [string, string] => [uci.slice(0, 2), uci.slice(2, 4)];

/** The placement after a legal move, to show while the opponent thinks. */
export function preview(fen: string, uci: string): string {
  const pieces = placement(fen);
  const [from, to] = ends(uci);
  const piece = pieces.get(from) ?? "";
  const shift = (a: string, b: string, becomes = pieces.get(a) ?? "") => pieces.set(b, becomes).delete(a);
  const rank = from[1];
  if (/p/i.test(piece) && from[0] !== to[0] && !pieces.has(to)) pieces.delete(`${to[0]}${rank}`);
  if (/k/i.test(piece) && from[0] === "e" && to[0] === "g") shift(`h${rank}`, `f${rank}`);
  if (/k/i.test(piece) && from[0] === "e" && to[0] === "c") shift(`a${rank}`, `d${rank}`);
  shift(from, to, piece === "P" ? uci[4]?.toUpperCase() : uci[4]);
  return Array.from(
    { length: 64 },
    (_, i) => (i > 0 && i % 8 === 0 ? "/" : "") + (pieces.get(squareAt(i)) ?? "."),
  )
    .join("")
    .replace(/\.+/g, (run) => String(run.length));
}

const directions: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Where an arrow key takes the cursor, or undefined for any other key. */
export function towards(square: string, key: string, bottom: "w" | "b"): string | undefined {
  const direction = directions[key];
  if (!direction) return undefined;
  const sign = bottom === "w" ? 1 : -1;
  const along = (names: string, now: string, by: number) => names[names.indexOf(now) + sign * by] ?? now;
  return (
    along("abcdefgh", square.charAt(0), direction[0]) + along("12345678", square.charAt(1), direction[1])
  );
}
