/** Gives each legend a colour, the same in every chart of one card. A tone overrides it. */
export type Palette = (legend: string, tone?: string) => string;

const colours = 8;

export function newPalette(): Palette {
  const legends: string[] = [];
  return (legend, tone) => {
    if (tone) return `var(--${tone}-fill)`;
    if (!legend) return "var(--series-0)";
    if (!legends.includes(legend)) legends.push(legend);
    return `var(--series-${legends.indexOf(legend) % colours})`;
  };
}
