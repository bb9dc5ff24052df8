// What a person can do to a page. Each action reports whether it found its control.
(() => {
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();

  const names = (element) => [
    element.matches("select, textarea") ? "" : element.innerText,
    element.getAttribute("aria-label"),
    element.getAttribute("placeholder"),
    element.getAttribute("title"),
    ...[...(element.labels ?? [])].map((label) => label.innerText),
    ...tidy(element.getAttribute("aria-labelledby")).split(" ").map((id) => document.getElementById(id)?.innerText),
  ].map(tidy);

  const usable = (selector) => {
    const dialog = document.activeElement?.closest("dialog:modal") ?? [...document.querySelectorAll("dialog:modal")].at(-1);
    return [...(dialog ?? document).querySelectorAll(selector)].filter(
      (element) => element.getClientRects().length > 0 && !element.matches(":disabled, [aria-disabled=true], [inert] *"),
    );
  };

  const find = (selector, name) => {
    const all = usable(selector);
    return all.find((element) => names(element).includes(name)) ??
      all.find((element) => names(element).some((text) => text.includes(name)));
  };

  const set = (field, value) => {
    if (field?.matches("select")) value = [...field.options].find((option) => tidy(option.text).includes(value))?.value;
    if (!field || value === undefined) return false;
    field.focus();
    field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  };

  return {
    text: () => document.body.innerText,
    click(name) {
      const control = find("button, a, summary, [role=button], [role=tab], [role^=menuitem], input[type=checkbox], input[type=radio]", name);
      control?.click();
      return control !== undefined;
    },
    fill: (label, value) => set(find("input, textarea, select", label), value),
    async say(text) {
      usable(".talk[aria-expanded=false]")[0]?.click();
      const input = usable("textarea:not(.ac-input)").at(-1);
      if (!set(input, text)) return false;
      await new Promise((rendered) => setTimeout(rendered));
      input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, bubbles: true, cancelable: true }));
      await new Promise((rendered) => setTimeout(rendered));
      return input.value === "";
    },
  };
})()
