import { useEffect } from "preact/hooks";
import { Button } from "../parts/controls.js";
import { Message } from "../parts/states.js";
import { act, notice } from "../state/act.js";

const SHOWN_MS = { plain: 5000, undoable: 20_000 };

/** What the last write did. A failure or a warning stays until it is dismissed. */
export function Notice() {
  const now = notice.use();
  const dismiss = (): void => notice.set(undefined);
  useEffect(() => {
    if (!now || now.failed || now.warnings?.length) return undefined;
    const timer = setTimeout(dismiss, now.undo ? SHOWN_MS.undoable : SHOWN_MS.plain);
    return () => clearTimeout(timer);
  }, [now]);
  const undo = now?.undo;
  return (
    <div class="notices" role="status">
      {now && (
        <div class={`notice ${now.failed ? "failed" : ""}`} role={now.failed && "alert"}>
          <p>
            <Message text={[now.said, ...(now.warnings ?? [])].join(" ")} />
          </p>
          {undo && (
            <Button keys="u" onPress={() => act(undo)}>
              Undo
            </Button>
          )}
          <Button look="quiet" icon="close" label="Dismiss" onPress={dismiss} />
        </div>
      )}
    </div>
  );
}
