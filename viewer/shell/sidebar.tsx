import { useLayoutEffect, useState } from "preact/hooks";
import { Button, NotLoaded, Options } from "../parts/controls.js";
import { Icon } from "../parts/icon.js";
import type { LiveState } from "../session/index.js";
import { ALL_PROJECTS, addressOf, session, useScope } from "../state/api.js";
import { useCall, useLoad } from "../state/load.js";
import { go, hrefTo, hrefWith, route } from "../state/route.js";
import { helpIsOpen } from "./keys.js";
import { SCREENS } from "./screens.js";
import { ThemeSwitch } from "./theme.js";

const STATES: Record<LiveState, string> = { live: "Live", offline: "Offline", "signed-out": "Signed out" };

export function Sidebar({ state }: { state?: LiveState }) {
  const now = route.use();
  const [unfolded, setUnfolded] = useState(false);
  useLayoutEffect(() => setUnfolded(false), [now]);
  const inbox = useCall("inbox", { arrivals: true, limit: 1 }).data;
  const awaiting = inbox ? inbox.items.length + inbox.omitted : 0;
  return (
    <header class={`sidebar ${unfolded ? "unfolded" : ""}`}>
      <a class="brand" href={hrefTo("search")}>
        <Icon name="feather" />
        Rookery
      </a>
      <ProjectChoice />
      <button
        type="button"
        class="button quiet fold"
        aria-label="Menu"
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
      >
        <Icon name={unfolded ? "close" : "menu"} />
      </button>
      <nav aria-label="Screens" onClick={() => setUnfolded(false)}>
        {SCREENS.map(
          ({ name, title, menu }) =>
            menu && (
              <a key={name} href={hrefTo(name)} aria-current={name === now.screen && "page"}>
                <Icon name={menu.icon} />
                {title}
                {name === "work" && awaiting > 0 && (
                  <span class="count">
                    {awaiting}
                    <span class="unseen"> in your inbox</span>
                  </span>
                )}
              </a>
            ),
        )}
      </nav>
      <div class="foot">
        {session().mode === "team" && (
          <p class="account">
            <span>{`${session().actor.id} in ${session().workspace}${session().readOnly ? ", read-only" : ""}`}</span>
            <Button onPress={() => session().signOut()}>Sign out</Button>
          </p>
        )}
        <span class={`live ${state === "live" ? "connected" : ""}`}>
          {state ? STATES[state] : "Connecting"}
        </span>
        <ThemeSwitch />
        <Button look="quiet" icon="keys" label="Keyboard shortcuts" onPress={() => helpIsOpen.set(true)} />
      </div>
    </header>
  );
}

function ProjectChoice() {
  const { project: chosen = ALL_PROJECTS } = useScope();
  const loaded = useLoad(() => session().projects(), []);
  const projects = loaded.data ?? [session().project].filter((one) => one !== undefined);
  // The repository that the viewer was started in gets its real id with its first memory.
  const started = session().project;
  const project = chosen === started?.id && !projects.some(({ id }) => id === chosen) ? started.name : chosen;
  const options = projects.map(
    (one) => [one.id === project ? one.id : addressOf(one, projects), one.name] as const,
  );
  return (
    <div class="project">
      <select
        aria-label="Project"
        value={project}
        onChange={(event) =>
          go(hrefWith({ project: event.currentTarget.value, open: "", page: "", version: "" }))
        }
      >
        <Options options={[[ALL_PROJECTS, "All projects"], ...options]} value={project} />
      </select>
      <NotLoaded what="projects" of={loaded} />
    </div>
  );
}
