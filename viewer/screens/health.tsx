import type { ComponentChildren } from "preact";

import { oneLine } from "../../src/core/text.js";
import type { KeepStatus } from "../../src/features/keeps/status.js";
import { Button } from "../parts/controls.js";
import { counted } from "../parts/format.js";
import { Badge, Header, Section, type Tone, When, Who } from "../parts/labels.js";
import { Message, Shown } from "../parts/states.js";
import type { Health as Report } from "../session/index.js";
import { session } from "../state/api.js";
import { useCall, useLoad, useWhole } from "../state/load.js";

export function Health() {
  // The checks read every event, and the rest should not wait for that.
  const machine = useLoad(() => session().health({ quick: true }), [], "never");
  const store = useLoad(() => session().health(), [], "never");
  const again = (): void => [machine, store].forEach(({ reload }) => reload());
  return (
    <div class="column">
      <Header title="Health" about="Whether your agents are connected, and your memory is saved.">
        <Button onPress={again}>Check again</Button>
      </Header>
      <Shown of={machine} waiting="Starting each harness's hook…" fresh>
        {(report) => <Machine {...report} />}
      </Shown>
      <Agents />
      <Hooks />
      <Section title="Checks">
        <Shown of={store} waiting="Checking every event…" fresh>
          {({ checks }) => (
            <ul class="checks">
              {checks.filter(addsToSync).map((check) => (
                <Line
                  key={check.name}
                  name={check.name}
                  state={check.ok ? (check.warning ? "warning" : "ok") : "failed"}
                  tone={toneOf(check)}
                >
                  <Message text={check.detail} />
                </Line>
              ))}
            </ul>
          )}
        </Shown>
      </Section>
    </div>
  );
}

/** A keep's check passes with work unsaved, so beside its line under Sync it would seem to disagree. */
function addsToSync({ name, ok, warning }: Report["checks"][number]): boolean {
  return !name.startsWith("keep ") || !ok || Boolean(warning);
}

interface LineProps {
  name: ComponentChildren;
  state?: string;
  tone?: Tone;
  children: ComponentChildren;
}

function Line({ name, state, tone, children }: LineProps) {
  return (
    <li>
      <strong>{name}</strong>
      <div>{children}</div>
      {state && <Badge tone={tone}>{state}</Badge>}
    </li>
  );
}

function toneOf({ ok, warning }: { ok: boolean; warning?: boolean }): Tone {
  if (!ok) return "bad";
  return warning ? "warn" : "good";
}

function Lines({ title, none, children }: { title: string; none: string; children: ComponentChildren[] }) {
  return (
    <Section title={title}>
      {children.length === 0 ? (
        <p class="quiet-text">
          <Message text={none} />
        </p>
      ) : (
        <ul class="checks">{children}</ul>
      )}
    </Section>
  );
}

function Machine({ harnesses, keeps }: Report) {
  const team = session().mode === "team";
  return (
    <>
      <Lines
        title="Harnesses"
        none={
          team
            ? "They are on each person's machine. Run `rookery doctor` there."
            : "None was found on this machine. Once one is installed, `rookery setup` connects it."
        }
      >
        {harnesses.map((one) => (
          <Line
            key={one.harness}
            name={one.harness}
            state={one.state}
            tone={one.ok && one.state !== "current" ? "warn" : toneOf(one)}
          >
            <Message text={[one.detail, ...one.notes].join(" ")} />
          </Line>
        ))}
      </Lines>
      <Lines
        title="Sync"
        none={
          session().workspace === "local"
            ? "Nothing syncs this memory yet. `rookery keep init` saves it to a git repository of yours."
            : "This memory is on the team's server, so there is nothing to sync."
        }
      >
        {keeps.map((keep) => (
          <Keep key={keep.name} keep={keep} />
        ))}
      </Lines>
    </>
  );
}

function Keep({ keep }: { keep: KeepStatus }) {
  const { name, remote, last, saved, unsavedFiles, unsavedEvents, unpushedCommits, conflicts, problems } =
    keep;
  const waiting = [
    unsavedEvents && "new memory",
    unsavedFiles.length > 0 && counted(unsavedFiles.length, "file"),
    unpushedCommits > 0 && counted(unpushedCommits, "commit"),
  ].filter(Boolean);
  const troubles = [
    ...(last?.failure ? [last.failure] : []),
    ...problems,
    ...conflicts.map(({ file, copy }) => `${file} has another version, in ${copy}.`),
  ];
  const ok = troubles.length === 0;
  return (
    <Line
      name={oneLine(name)}
      state={ok ? (saved ? "saved" : "unsaved") : "needs you"}
      tone={toneOf({ ok, warning: !saved })}
    >
      <p>
        {last ? (
          <>
            Last tried <When at={last.at} />, with{" "}
          </>
        ) : (
          "Never synced with "
        )}
        <code>{oneLine(remote)}</code>.
      </p>
      {[
        ...troubles,
        ...(waiting.length > 0 ? [`Waiting: ${waiting.join(", ")}. Run \`rookery sync\`.`] : []),
      ].map((text) => (
        <p key={text}>
          <Message text={text} />
        </p>
      ))}
    </Line>
  );
}

function Agents() {
  return (
    <Shown of={useWhole("agent.list", {})} waiting="">
      {(agents) => (
        <Lines title="Agents" none="None has connected yet. Each registers itself when it first does.">
          {agents.map(({ id, lastActive, holds }) => (
            <Line key={id} name={<Who actor={{ kind: "agent", id }} />}>
              {lastActive ? (
                <>
                  Last wrote <When at={lastActive} />.{" "}
                </>
              ) : (
                "Has written nothing. "
              )}
              {counted(holds.memories, "memory", "memories")}, {counted(holds.open, "open todo")},{" "}
              {counted(holds.unread, "unread memo")}.
            </Line>
          ))}
        </Lines>
      )}
    </Shown>
  );
}

function Hooks() {
  return (
    <Shown of={useCall("hooks.status", {}, { refresh: "own" })} waiting="">
      {({ moments }) => (
        <Section title="When hooks act">
          <p class="byline">
            {Object.entries(moments).map(([name, { on }]) => (
              <Badge key={name} tone={on ? "good" : undefined}>{`${name} ${on ? "on" : "off"}`}</Badge>
            ))}
          </p>
        </Section>
      )}
    </Shown>
  );
}
