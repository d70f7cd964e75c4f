import type { ComponentType } from "preact";
import type { IconName } from "../parts/icon.js";
import { Brief } from "../screens/brief.js";
import { Councils } from "../screens/councils.js";
import { Graph } from "../screens/graph/graph.js";
import { Health } from "../screens/health.js";
import { Pages } from "../screens/pages.js";
import { Personas } from "../screens/personas.js";
import { Review } from "../screens/review/review.js";
import { Search } from "../screens/search/search.js";
import { Timeline } from "../screens/timeline.js";
import { Work } from "../screens/work/work.js";

export interface Screen {
  /** The first part of its address. */
  readonly name: string;
  readonly title: string;
  readonly view: ComponentType;
  /** Its place in the menu, and the key that leads to it after `g`. */
  readonly menu?: { readonly icon: IconName; readonly key: string };
}

export const SCREENS: readonly Screen[] = [
  { name: "search", title: "Search", view: Search, menu: { icon: "search", key: "s" } },
  { name: "brief", title: "What an agent sees", view: Brief, menu: { icon: "brief", key: "a" } },
  { name: "review", title: "Review", view: Review, menu: { icon: "review", key: "r" } },
  { name: "work", title: "Work", view: Work, menu: { icon: "work", key: "w" } },
  { name: "timeline", title: "Timeline", view: Timeline, menu: { icon: "timeline", key: "t" } },
  { name: "pages", title: "Project pages", view: Pages, menu: { icon: "pages", key: "p" } },
  { name: "personas", title: "Personas", view: Personas, menu: { icon: "personas", key: "e" } },
  { name: "councils", title: "Councils", view: Councils, menu: { icon: "councils", key: "c" } },
  { name: "health", title: "Health", view: Health, menu: { icon: "health", key: "h" } },
  { name: "graph", title: "Graph", view: Graph },
];
