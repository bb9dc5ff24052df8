// Small pieces that tell the user where things stand.
import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

export function Empty(props: { icon: string; title: string; text?: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={props.icon} size={24} />
      </span>
      <h2>{props.title}</h2>
      {props.text && <p>{props.text}</p>}
      {props.children}
    </div>
  );
}

const calloutIcons = {
  attention: "circle-alert",
  warning: "triangle-alert",
  good: "circle-check",
  plain: "info",
};

export function Callout({
  tone,
  children,
}: {
  tone: keyof typeof calloutIcons;
  children: ComponentChildren;
}) {
  return (
    <div class="callout" data-tone={tone} role={tone === "attention" ? "alert" : "status"}>
      <Icon name={calloutIcons[tone]} />
      <div>{children}</div>
    </div>
  );
}

export function Badge({ tone, children }: { tone?: string; children: ComponentChildren }) {
  return (
    <span class="badge" data-tone={tone}>
      {children}
    </span>
  );
}

/** A progress bar. With no share, from 0 to 1, it shows only that work goes on. */
export function Meter({ share, label, tone }: { share?: number; label: string; tone?: string }) {
  const percent = share === undefined ? undefined : Math.round(Math.min(1, Math.max(0, share)) * 100);
  return (
    <div
      class="meter"
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      data-tone={tone ?? "accent"}
    >
      <div style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}
