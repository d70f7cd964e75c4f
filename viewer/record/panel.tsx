import { useLayoutEffect, useRef } from "preact/hooks";
import { shortId } from "../../src/core/ids.js";
import { Button } from "../parts/controls.js";
import { heading } from "../parts/format.js";
import { Shown } from "../parts/states.js";
import { useCall } from "../state/load.js";
import { go, hrefWith } from "../state/route.js";
import { MemoryView } from "./memory.js";
import { WorkView } from "./work.js";

/** One whole record, beside the screen or, where there is no room, over it. */
export function Panel({ id }: { id: string }) {
  const record = useCall("get", { id });
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => title.current?.focus(), []);
  const close = (): void => {
    go(hrefWith({ open: "" }));
    // Once the screen shows again.
    queueMicrotask(() =>
      document.querySelector<HTMLElement>(`.screen [data-record="${CSS.escape(id)}"]`)?.focus(),
    );
  };
  return (
    <section class="panel" aria-label="Record">
      <header>
        <h1 ref={title} tabIndex={-1}>
          {heading(record.data?.type ?? "record")} <code>{shortId(record.data?.id ?? id)}</code>
        </h1>
        <Button look="quiet" icon="close" label="Close" keys="Escape" onPress={close} />
      </header>
      <Shown of={record}>
        {(whole) => ("kind" in whole ? <MemoryView memory={whole} /> : <WorkView work={whole} />)}
      </Shown>
    </section>
  );
}
