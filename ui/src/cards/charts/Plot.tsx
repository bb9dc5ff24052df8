// The charts with labels along the bottom and values up the side.
import type { ComponentChildren } from "preact";
import { count, duration, t } from "../../words";
import { type ElementProps, number, text } from "../source";
import { amount, describe, sum, type Table, tableOf, ticks } from "./data";
import { Figure, fit, widthOf } from "./Figure";

const [height, top, bottom] = [190, 12, 164];

interface Scales {
  /** The middle of a column. */
  x(column: number): number;
  y(value: number): number;
  band: number;
}

interface PlotProps {
  source: ElementProps["source"];
  table: Table;
  /** The values that the axis must reach. */
  reach: number[];
  children(scales: Scales): ComponentChildren;
}

function Plot({ source, table, reach, children }: PlotProps) {
  const [unit, goal, min, max] = [
    text(source.unit),
    number(source.goal),
    number(source.min),
    number(source.max),
  ];
  const all = goal === undefined ? reach : [...reach, goal];
  const rounded = ticks(min ?? Math.min(...all), max ?? Math.max(...all), unit);
  const [low, high] = [min ?? rounded[0] ?? 0, max ?? rounded.at(-1) ?? 1];
  const marks = rounded.filter((mark) => mark >= low && mark <= high);
  const name = (mark: number) =>
    unit === "minutes" && mark !== 0 ? duration(mark) : unit === "%" ? `${count(mark)}%` : count(mark);
  const left = Math.max(0, ...marks.map((mark) => widthOf(name(mark)))) + 12;
  const y = (value: number) =>
    bottom - ((Math.min(high, Math.max(low, value)) - low) / (high - low || 1)) * (bottom - top);
  const facts = table.labels.map((_, i) => describe(table, i, unit));
  const goalKey = {
    legend: goal === undefined ? "" : t("chart.goal", { value: amount(goal, unit) }),
    colour: "var(--dashes)",
  };

  return (
    <Figure title={text(source.title)} facts={facts} keys={[...table.series, goalKey]} height={height}>
      {(width) => {
        const band = Math.max(1, width - left) / table.labels.length;
        const x = (column: number) => left + band * (column + 0.5);
        const every = Math.ceil((Math.min(70, Math.max(...table.labels.map(widthOf))) + 6) / band);
        return (
          <>
            {marks.map((mark) => (
              <g key={mark}>
                <line class="grid" x1={left} x2={width} y1={y(mark)} y2={y(mark)} />
                <text x={left - 8} y={y(mark) + 4} text-anchor="end">
                  {name(mark)}
                </text>
              </g>
            ))}
            {children({ x, y, band })}
            {goal !== undefined && <line class="goal" x1={left} x2={width} y1={y(goal)} y2={y(goal)} />}
            {table.labels.map((label, i) => (
              <g key={i}>
                {i % every === 0 && (
                  <text x={x(i)} y={height - 6} text-anchor="middle">
                    {fit(label, band * every)}
                  </text>
                )}
                <rect class="hover" x={x(i) - band / 2} y={top} width={band} height={bottom - top} rx={6}>
                  <title>{facts[i]}</title>
                </rect>
              </g>
            ))}
          </>
        );
      }}
    </Figure>
  );
}

/** Each series' part of one column: gains stack up from zero, and losses down. */
export function stack({ series }: Table, column: number) {
  return series.flatMap(({ colour, values }, i) => {
    const value = values[column];
    if (!value) return [];
    const before = series.slice(0, i).map((other) => other.values[column] ?? 0);
    const from = sum(before.filter((other) => other > 0 === value > 0));
    return { colour, from, to: from + value };
  });
}

export function VerticalBars(props: ElementProps) {
  const table = tableOf(props);
  const columns = table.labels.map((_, i) => stack(table, i));
  return (
    <Plot source={props.source} table={table} reach={[0, ...columns.flat().map((part) => part.to)]}>
      {({ x, y, band }) => {
        const width = Math.min(40, band * 0.62);
        return columns.flatMap((parts, i) =>
          parts.map(({ colour, from, to }) => {
            const size = Math.max(2, Math.abs(y(from) - y(to)) - 1);
            const edge = to > from ? y(from) - size : y(from);
            return (
              <rect
                key={`${i} ${to}`}
                x={x(i) - width / 2}
                y={edge}
                width={width}
                height={size}
                rx={3}
                fill={colour}
              />
            );
          }),
        );
      }}
    </Plot>
  );
}

export function Line(props: ElementProps) {
  const table = tableOf(props);
  const reach = table.series.flatMap(({ values }) => values.filter((value) => value !== undefined));
  return (
    <Plot source={props.source} table={table} reach={reach}>
      {({ x, y, band }) =>
        table.series.map(({ legend, colour, values }) => {
          const points = values.flatMap((value, i) => (value === undefined ? [] : [[x(i), y(value)]]));
          return (
            <g key={legend} fill={colour}>
              <polyline points={points.join(" ")} stroke={colour} />
              {(band > 16 || points.length === 1) &&
                points.map(([cx, cy]) => <circle key={cx} cx={cx} cy={cy} r={3.5} />)}
            </g>
          );
        })
      }
    </Plot>
  );
}
