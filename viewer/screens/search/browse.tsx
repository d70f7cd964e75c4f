import { LIMITS } from "../../../src/core/limits.js";
import { counted } from "../../parts/format.js";
import { Rows } from "../../parts/rows.js";
import { Empty, PagedList, Shown } from "../../parts/states.js";
import { unchecked, useScope } from "../../state/api.js";
import { useCall, usePages } from "../../state/load.js";
import type { Params } from "../../state/route.js";

/** The memories, the latest first, for when there is no query. */
export function Browse({ filters }: { filters: Params }) {
  const { allProjects } = useScope();
  const { status, pin, due, ...rest } = filters;
  const chosen = unchecked("count", {
    ...rest,
    ...(status === "all" ? { all: true } : { status }),
    type: "memory",
    pin: Boolean(pin),
    due: Boolean(due),
    allProjects,
  });
  const count = useCall("count", chosen);
  const memories = usePages("list", { ...chosen, limit: LIMITS.list.most });
  const empty =
    Object.keys(filters).length > 0 ? (
      <Empty title="No memory fits these filters">
        Clear them{allProjects ? "" : ", or look in all projects"}.
      </Empty>
    ) : (
      <Empty
        title="Nothing is remembered here yet"
        commands={[
          "rookery setup",
          "rookery import --discover",
          'rookery remember "Use pnpm, not npm" --kind decision',
        ]}
      >
        Connect your agents, bring what other tools know, or say the first thing yourself. It shows here as it
        arrives.
      </Empty>
    );
  return (
    <>
      {memories.error === undefined && (
        <Shown of={count} waiting="">
          {({ total }) => (
            <p class="tally" role="status">
              {total > 0 &&
                `${counted(total, "memory", "memories")}, the ${due ? "earliest due" : "latest"} first`}
            </p>
          )}
        </Shown>
      )}
      <PagedList of={memories} total={count.data?.total} empty={empty}>
        {(items) => <Rows of={items} />}
      </PagedList>
    </>
  );
}
