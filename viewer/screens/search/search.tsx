import { useLayoutEffect, useRef } from "preact/hooks";
import { KINDS } from "../../../src/core/kinds.js";
import { STATUSES } from "../../../src/features/memory/rules/memory.js";
import { AgentChoice, Button, Choice, Entry, Toggle, WriteButton } from "../../parts/controls.js";
import { Icon } from "../../parts/icon.js";
import { Header } from "../../parts/labels.js";
import { remember } from "../../record/memory-actions.js";
import { setParams, useParams } from "../../state/route.js";
import { Browse } from "./browse.js";
import { Hits } from "./hits.js";

const TYPES = [
  ["memory", "memories"],
  ["section", "page sections"],
  ["todo", "todos"],
  ["memo", "memos"],
  ["kudos", "kudos"],
  ["council", "councils"],
] as const;

/** Recall and list each have filters of their own. Only those that apply are shown. */
const FILTERS = {
  recall: ["kind", "agent", "type", "tags", "people", "since", "until", "asOf"],
  list: ["kind", "agent", "status", "pin", "due"],
};

export function Search() {
  const params = useParams();
  const { q = "", tags, people, status } = params;
  // A tag or a person is also a word of each memory that has it.
  const words = q.trim() || tags || people;
  // Recall knows no status, and its hits would pass for those of the one chosen.
  const query = status ? undefined : words;
  const names = query ? FILTERS.recall : FILTERS.list;
  const filters = Object.fromEntries(names.flatMap((name) => (params[name] ? [[name, params[name]]] : [])));
  const input = useRef<HTMLInputElement>(null);
  // Only when the address has changed by other means: setting it would break off a word being composed.
  useLayoutEffect(() => {
    if (input.current!.value !== q) input.current!.value = q;
  }, [q]);
  return (
    <div class="column">
      <Header title="Search">
        <WriteButton keys="n" icon="plus" onPress={remember}>
          New memory
        </WriteButton>
      </Header>
      <div class="query" role="search">
        <Icon name="search" />
        <input
          id="query"
          ref={input}
          type="search"
          aria-label="Search"
          placeholder="Ask in your own words"
          autocomplete="off"
          spellcheck={false}
          onInput={(event) => setParams({ q: event.currentTarget.value })}
        />
        <kbd aria-hidden="true">/</kbd>
      </div>
      <div class="filters" role="group" aria-label="Filters">
        <Choice name="kind" label="Kind" none="Any kind" options={KINDS} />
        <AgentChoice name="agent" label="Author" none="Any author" extra={[["me", "you"]]} />
        {query ? (
          <>
            <Choice name="type" label="Type" none="Any type" options={TYPES} />
            <Toggle name="more" label="More filters" />
          </>
        ) : (
          <>
            <Choice
              name="status"
              label="Status"
              none="Current"
              options={[...STATUSES.slice(1), ["all", "any status"]]}
            />
            <Toggle name="pin" label="Pinned" />
            <Toggle name="due" label="Due" />
          </>
        )}
        {query && <More all={Boolean(params.more)} set={filters} />}
        {Object.keys(filters).length > 0 && (
          <Button look="quiet" onPress={() => setParams(Object.fromEntries(names.map((name) => [name, ""])))}>
            Clear
          </Button>
        )}
      </div>
      {words && status && (
        <div class="callout warn" role="status">
          <p>Memories can be browsed by status, but not searched by it. This list ignores “{words}”.</p>
          <Button onPress={() => setParams({ status: "" })}>Search current memories</Button>
        </div>
      )}
      {query ? <Hits query={query} filters={filters} /> : <Browse filters={filters} />}
    </div>
  );
}

const MORE = [
  { name: "tags", label: "Tags" },
  { name: "people", label: "People" },
  { name: "since", label: "From", type: "date" },
  { name: "until", label: "To", type: "date" },
  { name: "asOf", label: "True on", type: "date" },
] as const;

function More({ all, set }: { all: boolean; set: object }) {
  return MORE.filter(({ name }) => all || name in set).map((entry) => <Entry key={entry.name} {...entry} />);
}
