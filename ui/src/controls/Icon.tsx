import { h } from "preact";
import { icons } from "../../vendor/libraries";

type Shapes = (typeof icons)[keyof typeof icons];

const squash = (name: string) => name.replace(/[-_ ]/g, "").toLowerCase();
const byName = new Map<string, Shapes>(Object.entries(icons).map(([name, shapes]) => [squash(name), shapes]));

/** A Lucide icon, by its name there. A name outside the set draws a plain circle. */
export function Icon({ name, size = 18 }: { name: string; size?: number }) {
  const shapes = byName.get(squash(name)) ?? icons.Circle;
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 24 24" aria-hidden="true">
      {shapes.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

export function Spinner() {
  return (
    <span class="spinner">
      <Icon name="loader-circle" size={16} />
    </span>
  );
}
