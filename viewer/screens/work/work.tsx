import { WriteButton } from "../../parts/controls.js";
import { heading } from "../../parts/format.js";
import { Header } from "../../parts/labels.js";
import { addTodo, giveKudos, sendMemo } from "../../record/work-actions.js";
import { hrefTo, route } from "../../state/route.js";
import { Board } from "./board.js";
import { Inbox } from "./inbox.js";
import { Kudos, Memos, Reservations } from "./lists.js";

const TABS = [
  { name: "board", view: Board, add: ["New todo", addTodo] },
  { name: "inbox", view: Inbox, add: ["New memo", sendMemo] },
  { name: "memos", view: Memos, add: ["New memo", sendMemo] },
  { name: "kudos", view: Kudos, add: ["Give kudos", giveKudos] },
  { name: "reservations", view: Reservations, add: undefined },
] as const;

export function Work() {
  const { part } = route.use();
  const tab = TABS.find(({ name }) => name === part) ?? TABS[0];
  return (
    <div class="column wide">
      <Header title="Work">
        {tab.add && (
          <WriteButton keys="n" icon="plus" onPress={tab.add[1]}>
            {tab.add[0]}
          </WriteButton>
        )}
      </Header>
      <nav class="tabs" aria-label="Work">
        {TABS.map(({ name }) => (
          <a key={name} href={hrefTo(`work/${name}`)} aria-current={name === tab.name && "page"}>
            {heading(name)}
          </a>
        ))}
      </nav>
      <tab.view />
    </div>
  );
}
