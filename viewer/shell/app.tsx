import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Asking } from "../parts/ask.js";
import { Header } from "../parts/labels.js";
import { Failure, Message } from "../parts/states.js";
import { Panel } from "../record/panel.js";
import type { LiveState } from "../session/index.js";
import { session, useScope } from "../state/api.js";
import { anyWrites } from "../state/load.js";
import { route } from "../state/route.js";
import { Help } from "./help.js";
import { onKey } from "./keys.js";
import { Notice } from "./notice.js";
import { SCREENS } from "./screens.js";
import { Sidebar } from "./sidebar.js";

/** A refresh is up to ten requests, and a team's server takes ten a second from one token. */
const REFRESH_MS = { local: 500, team: 3000 };

const TROUBLE = {
  offline: "Rookery does not answer, so this may be out of date. The page keeps trying.",
  local: "This address has expired. Open the one that `rookery ui` printed last.",
  team: "Your sign-in has ended. Sign out, then sign in again.",
};

export function App() {
  const { screen: name, params } = route.use();
  const screen = SCREENS.find((one) => one.name === name);
  const state = useLiveState();
  const { project } = useScope();
  useLayoutEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  useEffect(() => {
    document.title = screen ? `${screen.title} · Rookery` : "Rookery";
  }, [screen]);

  return (
    <div class="app">
      <button
        type="button"
        class="button skip"
        onClick={() => document.querySelector<HTMLElement>("main h1")?.focus()}
      >
        Skip the menu
      </button>
      <Sidebar state={state} />
      <main class={params.open ? "split" : undefined}>
        {state && state !== "live" && (
          <p class="trouble" role="alert">
            <Message text={TROUBLE[state === "offline" ? state : session().mode]} />
          </p>
        )}
        <Stage key={`${name} ${project}`} view={screen?.view ?? Nowhere} />
        {params.open && <Panel key={params.open} id={params.open} />}
      </main>
      <Notice />
      <Asking />
      <Help />
    </div>
  );
}

function Stage({ view: View }: { view: (typeof SCREENS)[number]["view"] }) {
  const [error, reset] = useErrorBoundary();
  const stage = useRef<HTMLDivElement>(null);
  // A new screen takes the focus, so that it is announced and the keys scroll it. The choice of project keeps it.
  useLayoutEffect(() => {
    if (!document.activeElement?.matches("select")) stage.current?.querySelector("h1")?.focus();
  }, []);
  return (
    <div class="screen" ref={stage} tabIndex={0}>
      {error ? <Failure error={error} retry={reset} /> : <View />}
    </div>
  );
}

function Nowhere() {
  return <Header title="No such screen" about="Choose one from the menu." />;
}

function useLiveState(): LiveState | undefined {
  const [state, setState] = useState<LiveState>();
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let last = 0;
    const refresh = (): void => {
      [timer, last] = [undefined, Date.now()];
      anyWrites.set(anyWrites.get() + 1);
    };
    const soon = (): void => {
      timer ??= setTimeout(refresh, Math.max(0, last + REFRESH_MS[session().mode] - Date.now()));
    };
    // Leases end and memos come out with no event, and the log's other records are in no feed.
    const clock = setInterval(() => document.hidden || soon(), 60_000);
    const stop = session().changes(soon, (now) => {
      setState(now);
      // The first screen may have loaded before the watching began.
      if (now === "live") soon();
    });
    return () => {
      stop();
      clearInterval(clock);
    };
  }, []);
  return state;
}
