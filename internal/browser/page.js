// Runs inside a page. read, click and fill are called from browser.go.

const textLength = 140; // of one block of prose
const tableRows = 30; // beyond these, a table's rows give only their controls

const landmarks = { HEADER: "header", NAV: "nav", MAIN: "main", ASIDE: "aside", FOOTER: "footer", FORM: "form", DIALOG: "dialog", SECTION: "section", TABLE: "table" };
const landmarkRoles = /^(banner|navigation|main|complementary|contentinfo|form|search|dialog|alertdialog|alert|status|region|tablist|menu)$/;
const controlRoles = /^(button|link|checkbox|radio|switch|tab|menuitem\w*|option|textbox|searchbox|combobox|slider)$/;

/** @param {string | null | undefined} text */
const squeeze = (text) => (text ?? "").replace(/\s+/g, " ").trim();
/** @param {string} text @param {number} length */
const clip = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

/** @param {Element} element @returns {string} its role if it is a control, else "" */
function controlRole(element) {
  const role = element.getAttribute("role") ?? "";
  if (controlRoles.test(role)) return role;
  if (element instanceof HTMLInputElement) return /^(submit|reset|image)$/.test(element.type) ? "button" : element.type;
  if (element.matches("a[href]")) return "link";
  if (element.matches("button, summary, [onclick]")) return "button";
  if (element.matches("textarea, [contenteditable=''], [contenteditable=true]")) return "text";
  return element.matches("select") ? "select" : "";
}

/** @param {Element} element */
function shown(element) {
  return getComputedStyle(element).display === "contents" || element.checkVisibility();
}

/** @param {Element} element */
function nameOf(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const candidates = [
    element.getAttribute("aria-label"),
    document.getElementById(element.getAttribute("aria-labelledby") ?? "")?.textContent,
    [...(field.labels?.[0]?.childNodes ?? [])].filter((node) => node !== element).map((node) => node.textContent).join(""),
    element.matches("select, textarea") ? "" : field.innerText,
    element.matches("input[type=submit], input[type=reset], input[type=button]") ? field.value : "",
    ...["placeholder", "title", "alt", "name"].map((attribute) => element.getAttribute(attribute)),
    element.querySelector("img[alt]")?.getAttribute("alt"),
  ];
  return clip(candidates.map(squeeze).find(Boolean) ?? "", 60);
}

/** @param {Element} element */
function statesOf(element) {
  const field = /** @type {HTMLInputElement} */ (element);
  const states = ["disabled", "checked", "required", "user-invalid"].filter((state) => element.matches(`:${state}`));
  for (const state of ["checked", "expanded", "selected", "pressed", "current", "disabled", "invalid"]) {
    const value = element.getAttribute(`aria-${state}`);
    if (value) states.push(value === "true" ? state : `${state}=${value}`);
  }
  if (element.matches("details[open] > summary")) states.push("expanded");
  if (element instanceof HTMLSelectElement) {
    states.push([...element.options].slice(0, 12).map((o) => (o.selected ? "*" : "") + squeeze(o.text)).join("/"));
  } else if (element.matches("textarea, input:not([type=checkbox], [type=radio], [type=submit], [type=reset], [type=button])") && field.value) {
    states.push(field.type === "password" ? "filled" : `value=${JSON.stringify(clip(field.value, 80))}`);
  }
  return states.length > 0 ? ` (${states.join(", ")})` : "";
}

/** Walks what can be seen, and returns its outline and its controls in order. */
function survey() {
  /** @type {string[]} */ const lines = [];
  /** @type {Element[]} */ const controls = [];
  let line = "";
  let room = textLength;
  let depth = 0;
  let row = 0; // within a table, from 1
  const end = () => {
    if (/[^\s|#-]/.test(line)) lines.push(" ".repeat(depth) + squeeze(line));
    [line, room] = ["", textLength];
  };
  /** @param {Node} node */
  const visit = (node) => {
    if (node instanceof Text) {
      const text = node.data.replace(/\s+/g, " ");
      const visible = !node.parentElement || getComputedStyle(node.parentElement).visibility === "visible";
      if (visible && room > 0 && row <= tableRows) line += clip(text, room);
      if (visible) room -= text.length;
    }
    if (!(node instanceof Element) || !shown(node)) return;
    const role = controlRole(node);
    if (role && getComputedStyle(node).visibility === "visible") {
      line += ` [${controls.push(node)} ${role} ${nameOf(node)}${statesOf(node)}] `;
      if (!node.querySelector("a[href], button, input, select, textarea") || node.matches("select")) return;
    }
    if (node.matches("img[alt]:not([alt='']), svg[aria-label], iframe")) line += ` (${node.localName} ${nameOf(node)}) `;
    const given = node.getAttribute("role") ?? "";
    const landmark = landmarkRoles.test(given) ? given : landmarks[/** @type {keyof landmarks} */ (node.tagName)];
    const isCell = node.matches("td, th");
    const breaks = Boolean(landmark) || node.matches("tr") || (row === 0 && !/^(inline|contents)/.test(getComputedStyle(node).display));
    const outerRow = row;
    if (breaks) end();
    if (landmark) lines.push(`${" ".repeat(depth++)}${squeeze(`${landmark} ${node.getAttribute("aria-label") ?? ""}`)}:`);
    if (node instanceof HTMLTableRowElement) row = node.rowIndex + 1;
    if (/^H[1-6]$/.test(node.tagName)) line += `${"#".repeat(Number(node.tagName[1]))} `;
    if (isCell) [line, room] = [`${line} | `, textLength / 2];
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : null;
    const closed = node.matches("details:not([open])") ? node.querySelectorAll(":scope > summary") : null;
    for (const child of slotted ?? closed ?? (node.shadowRoot ?? node).childNodes) visit(child);
    if (breaks) end();
    if (node instanceof HTMLTableElement && node.rows.length > tableRows) lines.push(`${" ".repeat(depth)}(${node.rows.length} rows)`);
    if (landmark) depth--;
    row = outerRow;
  };
  visit(document.body ?? document.documentElement);
  end();
  return { lines, controls };
}

/** Waits until the page has stopped changing, or for two seconds. */
function settled() {
  return new Promise((done) => {
    let quiet = setTimeout(done, 200);
    setTimeout(done, 2000);
    new MutationObserver(() => {
      clearTimeout(quiet);
      quiet = setTimeout(done, 200);
    }).observe(document, { subtree: true, childList: true, characterData: true });
  });
}

async function read() {
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));
  await settled();
  const { lines, controls } = survey();
  const root = document.documentElement;
  return {
    url: location.href,
    title: document.title,
    skeleton: lines.join("\n").toWellFormed(),
    controls: controls.length,
    overflow: Math.max(root.scrollWidth - root.clientWidth, 0),
  };
}

/** @param {string} wanted a number or a name @returns {HTMLElement | string} the control, or why there is none */
function find(wanted) {
  const { controls } = survey();
  const named = controls.filter((control) => nameOf(control).toLowerCase() === squeeze(wanted).toLowerCase());
  const control = /^\d+$/.test(wanted) ? controls[Number(wanted) - 1] : named.length === 1 ? named[0] : undefined;
  if (!control) return `${named.length > 1 ? "several controls are" : "no control is"} called ${JSON.stringify(wanted)}; use its number in the skeleton`;
  return control.matches(":disabled") ? `${JSON.stringify(wanted)} is disabled` : /** @type {HTMLElement} */ (control);
}

/** @param {string} wanted @returns {string} why it failed, or "" */
function click(wanted) {
  const control = find(wanted);
  if (typeof control === "string") return control;
  control.removeAttribute("target"); // there is only this tab
  control.focus();
  control.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  return "";
}

/** @param {string} wanted @param {string} value @returns {string} why it failed, or "" */
function fill(wanted, value) {
  const control = find(wanted);
  if (typeof control === "string") return control;
  control.focus();
  if (control instanceof HTMLInputElement && /^(checkbox|radio)$/.test(control.type)) {
    if (control.checked !== /^(true|on|yes|1)$/i.test(value)) control.click();
    return "";
  }
  if (control instanceof HTMLSelectElement) {
    control.selectedIndex = [...control.options].findIndex((o) => o.value === value || squeeze(o.text) === value);
    if (control.selectedIndex < 0) return `there is no option ${JSON.stringify(value)}`;
  } else if (control.isContentEditable) {
    control.textContent = value;
  } else if (control.matches("input, textarea")) {
    // React watches the element's own setter, and would not see a change made through it.
    Reflect.set(Object.getPrototypeOf(control), "value", value, control);
  } else {
    return `${JSON.stringify(wanted)} is not a field`;
  }
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  return "";
}
