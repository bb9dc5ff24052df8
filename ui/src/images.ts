// Which images may load. SVG is only ever shown through <img>, where its scripts do not run
// and it can fetch nothing.

/** Returns an address that is safe as an image's source, also inside CSS's url(), or undefined. */
export function safeImage(source: string, hosts: readonly string[]): string | undefined {
  const text = source.trim();
  if (/^<(svg|\?xml)/i.test(text)) return svgImage(text);
  if (/^data:image\/[\w.+-]+(;[\w=-]+)*;base64,[\w+/=\s%-]*$/i.test(text)) return text.replace(/\s/g, "");

  const markup = /^data:image\/svg\+xml[^,]*,(.*)$/is.exec(text)?.[1];
  if (markup !== undefined) return svgImage(decode(markup));

  const url = parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  return hosts.some((host) => matches(host.toLowerCase(), url)) ? quote(url.href) : undefined;
}

export function svgImage(markup: string): string {
  // Models leave out the namespace, and without it an image draws nothing.
  const whole = /<svg[^>]*\sxmlns=/i.test(markup)
    ? markup
    : markup.replace(/<svg/i, '<svg xmlns="http://www.w3.org/2000/svg"');
  const wellFormed = whole.replace(/\p{Surrogate}/gu, "\ufffd");
  return `data:image/svg+xml,${quote(encodeURIComponent(wellFormed))}`;
}

function matches(host: string, url: URL): boolean {
  return host.startsWith("*.") ? url.host.endsWith(host.slice(1)) : url.host === host;
}

function quote(url: string): string {
  return url.replace(/['"()\\]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
}

// People write data: URIs half encoded, with a bare % in width="100%".
function decode(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split("%"), (hex) => Number.parseInt(hex, 16));
    return new TextDecoder().decode(bytes);
  });
}

function parse(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}
