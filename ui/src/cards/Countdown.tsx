import { useEffect, useRef, useState } from "preact/hooks";
import { type ElementProps, number, text, tone } from "./source";

export function Countdown({ source }: ElementProps) {
  const left = useSecondsLeft(Math.max(0, number(source.seconds) ?? 0), source.running === true);
  const [total, label, time] = [number(source.total), text(source.label), clock(left)];
  const share = total ? Math.min(1, left / total) : 0;
  const [ref, lost] = useOutOfSight(source.pinned === true);
  return (
    <div
      ref={ref}
      class={total === undefined ? "countdown" : "countdown ringed"}
      role="timer"
      data-tone={tone(source.color) ?? "accent"}
    >
      {total !== undefined && (
        <svg viewBox="0 0 100 100" aria-hidden="true">
          <circle class="track" cx="50" cy="50" r="46" />
          {share > 0 && (
            <circle cx="50" cy="50" r="46" pathLength={100} stroke-dasharray={`${share * 100} 100`} />
          )}
        </svg>
      )}
      <strong data-long={time.length > 7}>{time}</strong>
      {label && <span>{label}</span>}
      {lost && (
        <b class="pinned" aria-hidden="true">
          {time}
        </b>
      )}
    </div>
  );
}

function useOutOfSight(watched: boolean) {
  const ref = useRef<HTMLDivElement>(null);
  const [lost, setLost] = useState(false);
  useEffect(() => {
    const figure = ref.current?.querySelector("strong");
    if (!watched || !figure) return;
    const observer = new IntersectionObserver(
      (seen) => setLost((seen.at(-1)?.intersectionRatio ?? 1) < 0.8),
      {
        threshold: 0.8,
      },
    );
    observer.observe(figure);
    return () => observer.disconnect();
  }, [watched]);
  return [ref, lost] as const;
}

// It measures the time that has passed, because a hidden page's timers run late.
function useSecondsLeft(seconds: number, running: boolean): number {
  const [passed, setPassed] = useState(0);
  useEffect(() => {
    if (!running) return;
    const start = performance.now();
    const timer = setInterval(() => setPassed(Math.round((performance.now() - start) / 1000)), 1000);
    return () => clearInterval(timer);
  }, [running]);
  return Math.max(0, Math.ceil(seconds) - passed);
}

function clock(seconds: number): string {
  const [h, m, s] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const two = (n: number) => String(n).padStart(2, "0");
  return h > 0 ? `${h}:${two(m)}:${two(s)}` : `${m}:${two(s)}`;
}
