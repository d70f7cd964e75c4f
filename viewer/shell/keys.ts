import { cell, preference } from "../state/cell.js";
import { go, hrefTo, route } from "../state/route.js";
import { SCREENS } from "./screens.js";

/** Single keys get in the way of speech input, so they can be switched off. */
export const shortcuts = preference("shortcuts", ["on", "off"]);
export const helpIsOpen = cell(false);

const SEQUENCE_MS = 1500;
let goUntil = 0;

function inView(selector: string): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>(selector)].filter((element) =>
    element.checkVisibility({ visibilityProperty: true }),
  );
}

/** From the row that has the focus, or else from the one that is open. */
function step(by: 1 | -1): void {
  const rows = inView(".screen .row-link");
  const focused = rows.findIndex((row) => row === document.activeElement);
  const from = focused >= 0 ? focused : rows.findIndex((row) => row.ariaCurrent === "true");
  const next = rows[from + by];
  if (next) next.focus();
  else if (by < 0) inView("#query")[0]?.focus();
}

function focusSearch(): void {
  if (inView("#query").length === 0)
    go(hrefTo("search", route.get().screen === "search" ? { ...route.get().params, open: "" } : {}));
  // After the page is drawn, and before the next key.
  queueMicrotask(() => document.querySelector<HTMLInputElement>("#query")?.select());
}

/** Gives whether the key meant something. */
function press(key: string, repeat: boolean): boolean {
  const going = Date.now() < goUntil;
  goUntil = key === "g" && !going ? Date.now() + SEQUENCE_MS : 0;
  if (going) {
    const screen = SCREENS.find(({ menu }) => menu?.key === key);
    if (screen) go(hrefTo(screen.name));
    return true;
  }
  // A button names its own key, so a key does only what can be seen. One that is held down presses nothing.
  const button = inView(`button[aria-keyshortcuts="${CSS.escape(key)}"]`).at(-1);
  if (button) {
    if (!repeat) button.click();
  } else if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "/") focusSearch();
  else if (key === "?") helpIsOpen.set(true);
  else return key === "g";
  return true;
}

export function onKey(event: KeyboardEvent): void {
  const { key, repeat, ctrlKey, metaKey, altKey, isComposing } = event;
  if (ctrlKey || metaKey || altKey || isComposing || document.querySelector("dialog[open]")) return;
  const target = event.target as HTMLElement;
  const inRows = target.matches("#query, .screen .row-link");
  if (inRows && (key === "ArrowDown" || (key === "Enter" && target.id === "query"))) step(1);
  else if (target.matches(".screen .row-link") && key === "ArrowUp") step(-1);
  else if (target.matches("input, select, textarea")) {
    if (key !== "Escape") return;
    target.blur();
  } else if ((shortcuts.get() === "off" && key !== "Escape") || !press(key, repeat)) return;
  event.preventDefault();
}
