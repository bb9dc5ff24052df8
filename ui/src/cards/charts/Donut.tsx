import { type ElementProps, number, objects, text, tone } from "../source";
import { amount, sum } from "./data";
import { Figure, fit } from "./Figure";

const size = 150;

export function Donut({ source, palette }: ElementProps) {
  const unit = text(source.unit);
  const slices = objects(source.data).flatMap((item) => {
    const [legend, share] = [text(item.legend ?? item.x), number(item.value ?? item.y) ?? 0];
    return share > 0
      ? { legend, share, colour: palette(legend, tone(item.color)), value: amount(share, unit) }
      : [];
  });
  const shares = slices.map(({ share }) => share);
  const total = sum(shares);
  const facts = slices.map(({ legend, value }) => `${legend}: ${value}`);
  const gap = slices.length > 1 ? 0.6 : 0;
  return (
    <Figure title={text(source.title)} facts={facts} keys={slices} height={size} square>
      {() => (
        <g transform={`translate(${size / 2} ${size / 2})`}>
          {slices.map(({ share, colour }, i) => (
            <circle
              key={i}
              class="slice"
              r={size / 2 - 10}
              pathLength={100}
              stroke={colour}
              stroke-dasharray={`${Math.max(0.3, (share / total) * 100 - gap)} 100`}
              transform={`rotate(${(sum(shares.slice(0, i)) / total) * 360 - 90})`}
            >
              <title>{facts[i]}</title>
            </circle>
          ))}
          <text class="total" y={5} text-anchor="middle">
            {fit(amount(total, unit), 88)}
          </text>
        </g>
      )}
    </Figure>
  );
}
