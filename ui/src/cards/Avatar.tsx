import { Icon } from "../controls/Icon";
import { type ElementProps, number, text } from "./source";

/** In the order of the charts' series, whose colours they are. */
const colours = ["violet", "teal", "orange", "pink", "blue", "green", "purple", "grey"];

/** An icon on a round of colour or, with text, its first letter on a square of a colour of its own. */
export function Avatar({ source }: ElementProps) {
  const [name, letters, size] = [text(source.name), [...text(source.text)], number(source.size) ?? 40];
  const named = colours.indexOf(text(source.hue));
  const own = letters.reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % colours.length;
  return (
    <span
      class="avatar"
      aria-hidden="true"
      data-letter={name ? undefined : letters[0]?.toUpperCase()}
      data-chosen={source.chosen === true}
      style={{ "--size": `${size}px`, "--colour": `var(--series-${named < 0 ? own : named})` }}
    >
      {name && <Icon name={name} size={Math.round(size * 0.58)} />}
    </span>
  );
}
