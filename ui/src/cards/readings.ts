// What the text in a field means. Times are read by the host, so that a form and a tool never disagree.
import { call, messageOf } from "../host";
import type { FieldText, Reading } from "../protocol";
import { locale, t } from "../words";

const known = new Map<string, Reading>();
const mostKnown = 500;

/** Text that was read before is answered at once, so a card that is drawn again does not flicker. */
export function readTime(field: FieldText): Reading | Promise<Reading> {
  const key = JSON.stringify([locale(), field]);
  const remember = (reading: Reading) => {
    if (known.size >= mostKnown) known.clear();
    known.set(key, reading);
    return reading;
  };
  return known.get(key) ?? call("readField", field).then(remember, (error) => ({ error: messageOf(error) }));
}

export function readNumber(typed: string): Reading {
  const plain = typed
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .replace("。", ".")
    .replace("−", "-")
    .trim()
    .replace(/^\+/, "");
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(plain)) {
    return { error: t("field.which"), choices: [plain.replace(",", ""), plain.replace(",", ".")] };
  }
  const grouped = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(plain);
  const digits = grouped ? plain.replaceAll(",", "") : plain.replace(",", ".");
  if (!/^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(digits)) return { error: t("field.number") };
  const n = Number(digits);
  // Beyond this, the nearest number that a script has is another number.
  if (Math.abs(n) > Number.MAX_SAFE_INTEGER) return { error: t("field.tooLarge") };
  return { exact: String(n), echo: String(n), text: String(n) };
}
