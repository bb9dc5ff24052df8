import { rove } from "./keys";

interface TabsProps<Id> {
  label: string;
  tabs: { id: Id; title: string }[];
  active: Id | undefined;
  onChoose(id: Id): void;
}

export function Tabs<Id extends string>({ label, tabs, active, onChoose }: TabsProps<Id>) {
  return (
    <div
      class="tabs"
      role="tablist"
      aria-label={label}
      onKeyDown={(event) => rove(event, event.currentTarget)?.click()}
    >
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === active}
          tabIndex={id === active ? 0 : -1}
          onClick={() => onChoose(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}
