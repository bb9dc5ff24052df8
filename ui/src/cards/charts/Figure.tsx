import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../../words";

export interface Key {
  legend: string;
  colour: string;
  value?: string;
}

interface FigureProps {
  title: string;
  /** What the chart shows, in words. With none, the chart is empty. */
  facts: string[];
  keys: Key[];
  height: number;
  /** Puts a square drawing beside its keys. */
  square?: boolean;
  /** Draws at the real width, so that the text keeps its size. */
  children(width: number): ComponentChildren;
}

export function Figure({ title, facts, keys, height, square, children }: FigureProps) {
  const ref = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);

  const named = keys.filter((key) => key.legend);
  return (
    <figure ref={ref} class="chart">
      {title && <figcaption>{title}</figcaption>}
      {facts.length === 0 ? (
        <p class="chart-empty">{t("chart.empty")}</p>
      ) : (
        <div class={square ? "beside" : undefined}>
          <svg
            width={square ? height : "100%"}
            height={height}
            role="img"
            aria-label={[title || t("chart.label"), ...facts].join("; ")}
          >
            {width > 0 && children(square ? height : width)}
          </svg>
          {named.length > 0 && (
            <ul class="keys">
              {named.map(({ legend, colour, value }) => (
                <li key={legend}>
                  <i style={{ background: colour }} />
                  <span>{legend}</span>
                  {value && <b>{value}</b>}
                </li>
              ))}
            </ul>
          )}
        </div>
      )}
    </figure>
  );
}

/** About how wide a label is, in pixels. A Chinese character takes the room of two letters. */
export function widthOf(label: string): number {
  return [...label].reduce((width, char) => width + (char > "\u2e7f" ? 12 : 6.6), 0);
}

export function fit(label: string, width: number): string {
  if (widthOf(label) <= width) return label;
  const chars = [...label].slice(0, Math.ceil(width / 6));
  while (chars.length > 1 && widthOf(chars.join("")) + 8 > width) chars.pop();
  return `${chars.join("")}…`;
}
