import { useMemo } from "preact/hooks";
import { markdown } from "../markdown";

export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => markdown(text), [text]);
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
