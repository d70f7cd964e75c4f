import { LIMITS } from "../../src/core/limits.js";
import { BYTES_PER_TOKEN, type Brief as Composed } from "../../src/features/brief/compose.js";
import { AgentChoice, Choice, Entry } from "../parts/controls.js";
import { counted, number } from "../parts/format.js";
import { Header } from "../parts/labels.js";
import { RecordLink } from "../parts/rows.js";
import { Empty, Shown } from "../parts/states.js";
import { unchecked, useScope } from "../state/api.js";
import { useCall } from "../state/load.js";
import { useParams } from "../state/route.js";

const { usual } = LIMITS.briefTokens;
/** Unless a budget is chosen, the brief may grow for the pages, as a hook's does. */
const HOOK_TOKENS = LIMITS.hook.outputCharacters / BYTES_PER_TOKEN;
const BUDGETS = [400, 800, usual, 3000, 6000].map(
  (tokens) => [String(tokens), `${number(tokens)} tokens`] as const,
);

export function Brief() {
  const { agent, task, budget: given } = useParams();
  const { allProjects } = useScope();
  const budget = Number(given ?? usual);
  const upTo = given ? undefined : HOOK_TOKENS;

  const brief = useCall("brief", unchecked("brief", { query: task, budget, upTo }), { as: agent });
  return (
    <div class="column">
      <Header
        title="What an agent sees"
        about={`The brief that starts a conversation${allProjects ? ", outside any project. Choose a project to see its own" : ""}.`}
      />
      <div class="filters">
        <AgentChoice name="agent" label="Agent" none="As you" as />
        <Choice name="budget" label="Budget" none="The usual budget" options={BUDGETS} />
        <Entry name="task" label="Task" hint="fix the flaky login test" />
      </div>
      <Shown of={brief}>
        {(composed) => (
          <>
            <Cost brief={composed} budget={composed.tokens > budget ? HOOK_TOKENS : budget} />
            <Text brief={composed} />
            {Object.values(composed.shown).flat().length === 0 && composed.omitted.length === 0 && (
              <Empty
                title="There is little to tell yet"
                commands={['rookery profile set preferences "short answers, TypeScript"']}
              >
                A brief starts with your profile. Pinned memories, the inbox and the latest memories follow.
              </Empty>
            )}
          </>
        )}
      </Shown>
    </div>
  );
}

function tokensIn(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / BYTES_PER_TOKEN);
}

function Cost({ brief: { tokens, omitted }, budget }: { brief: Composed; budget: number }) {
  const left = omitted.reduce((sum, { count }) => sum + count, 0);
  return (
    <div class="cost">
      <p role="status">
        <strong>{number(tokens)}</strong> of {counted(budget, "token")}
        <span>{left > 0 ? `${counted(left, "entry", "entries")} left out` : "Nothing left out"}</span>
      </p>
      <meter min={0} max={budget} value={tokens} aria-label="Tokens used" />
      <small>Counted at {BYTES_PER_TOKEN} bytes a token. Each model's own count differs.</small>
    </div>
  );
}

/** Stored text in a brief is on one line or quoted, so a line that starts like this is the brief's own. */
const SECTION = /^(?=## )/m;
const ENTRY = /^(- \[)([0-9A-Z]{10})(\].*)$/;

function Text({ brief: { text } }: { brief: Composed }) {
  return (
    <div class="brief">
      {text.split(SECTION).map((section, place) => {
        const [title, ...lines] = section.trimEnd().split("\n");
        return (
          <section key={place}>
            <header>
              <h2>{title}</h2>
              <small>{counted(tokensIn(section), "token")}</small>
            </header>
            {lines.map((line, index) => {
              const [, start, id, rest] = ENTRY.exec(line) ?? [];
              return (
                <p key={index}>
                  {id
                    ? [
                        start,
                        <RecordLink key={id} id={id}>
                          {id}
                        </RecordLink>,
                        rest,
                      ]
                    : line}
                </p>
              );
            })}
          </section>
        );
      })}
    </div>
  );
}
