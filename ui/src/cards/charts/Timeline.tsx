import { type ElementProps, number, objects, text, tone } from "../source";
import { Figure, fit, widthOf } from "./Figure";

const [row, day] = [28, 24 * 60];

function timeOfDay(minutes: number): string {
  return `${Math.floor(minutes / 60)}:${String(Math.floor(minutes % 60)).padStart(2, "0")}`;
}

export function Timeline({ source, palette }: ElementProps) {
  const start = Math.min(day - 60, Math.max(0, number(source.from) ?? 0));
  const end = Math.min(2 * day, Math.max(start + 60, number(source.to) ?? day));
  const rows = objects(source.rows).map((item) => ({
    label: text(item.label),
    spans: objects(item.spans).map((span) => {
      const [from, to, legend] = [number(span.from) ?? 0, number(span.to) ?? 0, text(span.legend)];
      const fact = `${legend} ${timeOfDay(from)}–${timeOfDay(to)}`.trim();
      return { from, to, legend, fact, colour: palette(legend, tone(span.color)) };
    }),
  }));
  const keys = new Map(rows.flatMap(({ spans }) => spans.map((span) => [span.legend, span])));
  const facts = rows.map(
    ({ label, spans }) => `${label}: ${spans.map(({ fact }) => fact).join(", ") || "–"}`,
  );
  const bottom = rows.length * row;

  return (
    <Figure title={text(source.title)} facts={facts} keys={[...keys.values()]} height={bottom + 20}>
      {(width) => {
        const left = Math.min(width * 0.3, Math.max(...rows.map(({ label }) => widthOf(label)))) + 16;
        const span = Math.max(1, width - left - 16);
        const x = (minute: number) =>
          left + ((Math.min(end, Math.max(start, minute)) - start) / (end - start)) * span;
        const step = [60, 120, 180, 240, 360].find((minutes) => (minutes / (end - start)) * span > 48) ?? 720;
        const hours = Array.from({ length: 49 }, (_, i) => i * step).filter(
          (minute) => minute >= start && minute <= end,
        );
        return (
          <>
            {hours.map((minute) => (
              <g key={minute}>
                <line class="grid" x1={x(minute)} x2={x(minute)} y2={bottom} />
                <text x={x(minute)} y={bottom + 15} text-anchor="middle">
                  {timeOfDay(minute)}
                </text>
              </g>
            ))}
            {rows.map(({ label, spans }, i) => (
              <g key={i} transform={`translate(0 ${i * row})`}>
                <text class="strong" y={18}>
                  {fit(label, left - 15)}
                </text>
                <rect class="track" x={left} y={6} width={span} height={16} rx={4} />
                {spans
                  .filter(({ from, to }) => to >= start && from <= end)
                  .map(({ from, to, colour, fact }) => (
                    <rect
                      key={fact}
                      x={x(from)}
                      y={6}
                      width={Math.max(3, x(to) - x(from))}
                      height={16}
                      rx={3}
                      fill={colour}
                    >
                      <title>{fact}</title>
                    </rect>
                  ))}
              </g>
            ))}
          </>
        );
      }}
    </Figure>
  );
}
