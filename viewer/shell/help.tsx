import { Button } from "../parts/controls.js";
import { Modal } from "../parts/modal.js";
import { helpIsOpen, shortcuts } from "./keys.js";
import { SCREENS } from "./screens.js";

const GROUPS: Readonly<Record<string, readonly (readonly [keys: string, does: string])[]>> = {
  Anywhere: [
    ["/", "Search"],
    ["j k", "Next and previous row"],
    ["Enter", "Open the row"],
    ["Esc", "Close, or leave a field"],
    ["n", "New"],
    ["u", "Undo"],
    ["Ctrl Enter", "Save a form"],
    ["?", "This sheet"],
  ],
  "Go to": SCREENS.flatMap(({ menu, title }) => (menu ? [[`g ${menu.key}`, title] as const] : [])),
  "A memory": [
    ["e", "Edit"],
    ["p", "Pin or unpin"],
    ["s", "Supersede"],
    ["f", "Forget"],
    ["v", "Graph"],
  ],
  Review: [
    ["y", "Do what it proposes"],
    ["a", "Keep as true"],
    ["1 2 3 4", "Keep that side"],
    ["j k", "Skip, and go back"],
  ],
};

export function Help() {
  const on = shortcuts.use() === "on";
  const close = (): void => helpIsOpen.set(false);
  if (!helpIsOpen.use()) return null;
  return (
    <Modal title="Keyboard" onClose={close}>
      <div class="help">
        {Object.entries(GROUPS).map(([title, entries]) => (
          <section key={title}>
            <h3>{title}</h3>
            <dl>
              {entries.map(([keys, does]) => (
                <div key={keys}>
                  <dt>{does}</dt>
                  <dd>
                    {keys.split(" ").map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <footer class="actions">
        <label>
          <input type="checkbox" checked={on} onChange={() => shortcuts.set(on ? "off" : "on")} /> Use these
          shortcuts
        </label>
        <Button onPress={close}>Close</Button>
      </footer>
    </Modal>
  );
}
