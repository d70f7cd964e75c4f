import type { ComponentChildren } from "preact";
import { messageOf } from "../../src/core/errors.js";
import { printable } from "../../src/core/text.js";
import type { Loaded, LoadedPages } from "../state/load.js";
import { Button } from "./controls.js";
import { number } from "./format.js";

/** Rookery's own messages, which put commands between backticks. */
export function Message({ text }: { text: string }) {
  return printable(text)
    .split("`")
    .map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece));
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }) {
  return (
    <div class="callout bad" role="alert">
      <p>
        <Message text={messageOf(error)} />
      </p>
      {retry && <Button onPress={retry}>Try again</Button>}
    </div>
  );
}

export function Warnings({ of = [] }: { of?: readonly string[] }) {
  return of.map((warning) => (
    <p key={warning} class="callout warn">
      <Message text={warning} />
    </p>
  ));
}

interface EmptyProps {
  title: string;
  commands?: readonly string[];
  children?: ComponentChildren;
}

export function Empty({ title, commands = [], children }: EmptyProps) {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
      {commands.map((command) => (
        <code key={command} class="command">
          {command
            .split(/(--\S+)/)
            .map((piece, index) => (index % 2 === 1 ? <span key={index}>{piece}</span> : piece))}
        </code>
      ))}
    </div>
  );
}

interface ShownProps<Data> {
  of: Loaded<Data>;
  waiting?: string;
  /** What was loaded before does not stay while the next is loading. */
  fresh?: boolean;
  children: (data: Data) => ComponentChildren;
}

/** The one way in which loaded data reaches the page, so that a failure can never pass for "nothing". */
export function Shown<Data>({
  of: { data, error, busy, reload },
  waiting = "Loading…",
  fresh,
  children,
}: ShownProps<Data>) {
  return (
    <div class="shown" aria-busy={busy}>
      {error !== undefined && <Failure error={error} retry={reload} />}
      {data !== undefined && !(fresh && busy)
        ? children(data)
        : error === undefined && <p class="waiting">{waiting}</p>}
    </div>
  );
}

interface ListProps<Item> {
  of: LoadedPages<Item>;
  total?: number;
  empty: ComponentChildren;
  children: (items: readonly Item[]) => ComponentChildren;
}

export function PagedList<Item>({ of, total, empty, children }: ListProps<Item>) {
  return (
    <Shown of={of}>
      {(items) =>
        items.length === 0 ? (
          of.error === undefined && empty
        ) : (
          <>
            {children(items)}
            {of.more && (
              <p class="more">
                <Button onPress={of.more}>Show more</Button>
                {total !== undefined && <span>{`${number(items.length)} of ${number(total)}`}</span>}
              </p>
            )}
          </>
        )
      }
    </Shown>
  );
}
