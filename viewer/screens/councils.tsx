import { Header } from "../parts/labels.js";
import { RecordsOf } from "../parts/records-of.js";
import { Empty } from "../parts/states.js";

export function Councils() {
  return (
    <div class="column">
      <Header title="Councils" about="Personas argue a question out, and you decide." />
      <RecordsOf
        filters={{ type: "council", all: true }}
        empty={
          <Empty
            title="No council has met"
            commands={['rookery convene "Should we shard the orders table?"']}
          >
            Ask an agent to convene one. Each position, the options and your decision are kept here.
          </Empty>
        }
      />
    </div>
  );
}
