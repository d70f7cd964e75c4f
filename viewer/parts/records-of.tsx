import type { ComponentChildren } from "preact";
import type { InputOf } from "../../src/app.js";
import { useScope } from "../state/api.js";
import { useCall, usePages } from "../state/load.js";
import { Row, type Summary } from "./rows.js";
import { PagedList } from "./states.js";

interface Props {
  filters: InputOf<"count">;
  empty: ComponentChildren;
  /** What to add to a row. */
  children?: (record: Summary) => ComponentChildren;
}

/** What `list` gives in the chosen project, page by page. */
export function RecordsOf({ filters, empty, children }: Props) {
  const chosen = { ...filters, allProjects: useScope().allProjects };
  const total = useCall("count", chosen).data?.total;
  return (
    <PagedList of={usePages("list", { ...chosen, limit: 30 })} total={total} empty={empty}>
      {(records) => (
        <ul class="rows">
          {records.map((record) => (
            <Row key={record.id} record={record}>
              {children?.(record)}
            </Row>
          ))}
        </ul>
      )}
    </PagedList>
  );
}
