import { t } from "../../words";
import { type ElementProps, number, text } from "../source";
import { amount, describe, sum, tableOf } from "./data";
import { Figure, fit, widthOf } from "./Figure";
import { stack } from "./Plot";

const row = 30;

export function HorizontalBars(props: ElementProps) {
  const { source } = props;
  const table = tableOf(props);
  const [unit, goal] = [text(source.unit), number(source.goal)];
  const rows = table.labels.map((label, i) => ({
    label,
    parts: stack(table, i),
    total: amount(sum(table.series.map(({ values }) => values[i])), unit),
    fact: describe(table, i, unit),
  }));
  const reach = [0, goal ?? 0, ...rows.flatMap(({ parts }) => parts.map((part) => part.to))];
  const [low, high] = [number(source.min) ?? Math.min(...reach), number(source.max) ?? Math.max(...reach)];
  const goalKey = {
    legend: goal === undefined ? "" : t("chart.goal", { value: amount(goal, unit) }),
    colour: "var(--dashes)",
  };

  return (
    <Figure
      title={text(source.title)}
      facts={rows.map(({ fact }) => fact)}
      keys={[...table.series, goalKey]}
      height={rows.length * row}
    >
      {(width) => {
        const left = Math.min(width * 0.35, Math.max(...table.labels.map(widthOf))) + 14;
        const span = Math.max(1, width - left - Math.max(...rows.map(({ total }) => widthOf(total))) - 14);
        const x = (value: number) =>
          left + ((Math.min(high, Math.max(low, value)) - low) / (high - low || 1)) * span;
        return (
          <>
            {rows.map(({ label, parts, total, fact }, i) => (
              <g key={i} transform={`translate(0 ${i * row})`}>
                <title>{fact}</title>
                <text class="strong" y={19}>
                  {fit(label, left - 13)}
                </text>
                <rect class="track" x={left} y={8} width={span} height={14} rx={4} />
                {parts.map(({ colour, from, to }) => (
                  <rect
                    key={to}
                    x={Math.min(x(from), x(to))}
                    y={8}
                    width={Math.max(2, Math.abs(x(to) - x(from)) - 1)}
                    height={14}
                    rx={4}
                    fill={colour}
                  />
                ))}
                <text x={width} y={19} text-anchor="end">
                  {total}
                </text>
              </g>
            ))}
            {goal !== undefined && <line class="goal" x1={x(goal)} x2={x(goal)} y2={rows.length * row} />}
          </>
        );
      }}
    </Figure>
  );
}
