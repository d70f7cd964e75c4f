import cytoscape from "cytoscape";
import { clip } from "../../../src/core/text.js";
import { gistOf } from "../../parts/rows.js";
import type { Neighbourhood } from "./neighbourhood.js";

// This file is loaded only when a graph is asked for.

const LONGEST_LABEL = 70;
/** In pixels. A box holds four lines. */
const BOX = { width: 172, height: 72 };
const STEP = { x: 212, y: 88 };
/** Any smaller and the words cannot be read, so a narrow screen pans instead. */
const LEAST_FIRST_ZOOM = 0.75;

/**
 * The neighbours stand to either side of the centre, and theirs beyond them. A simulation of forces
 * would let the texts overlap, and settle differently each time.
 */
function placesOf({ centre, ties }: Neighbourhood): Map<string, cytoscape.Position> {
  const near = ties.filter(({ from }) => from === centre.id).map(({ to }) => to.id);
  const taken = new Set([centre.id, ...near]);
  const sides = [1, -1].map((sign) => ({
    sign,
    rows: 0,
    spots: [] as [id: string, ring: number, row: number][],
  }));
  for (const id of near) {
    const far = ties.filter(({ from, to }) => from === id && !taken.has(to.id)).map(({ to }) => to.id);
    const side = sides.reduce((one, other) => (other.rows < one.rows ? other : one));
    const rows = Math.max(1, far.length);
    side.spots.push([id, 1, side.rows + (rows - 1) / 2]);
    for (const [row, other] of far.entries()) {
      side.spots.push([other, 2, side.rows + row]);
      taken.add(other);
    }
    side.rows += rows;
  }
  const places = new Map([[centre.id, { x: 0, y: 0 }]]);
  for (const { sign, rows, spots } of sides)
    for (const [id, ring, row] of spots)
      places.set(id, { x: sign * ring * STEP.x, y: (row - (rows - 1) / 2) * STEP.y });
  return places;
}

/** Paths, and scripts that have no spaces, must break anywhere to stay in their box. */
function labelOf(gist: string): { label: string; unspaced: boolean } {
  const label = clip(gist, LONGEST_LABEL);
  return { label, unspaced: /\S{24}|[\p{sc=Han}\p{sc=Thai}]/u.test(label) };
}

/** A canvas knows no custom properties, so each colour is read from an element. */
function colourOf(container: HTMLElement, name: string): string {
  container.style.color = `var(--${name})`;
  return getComputedStyle(container).color;
}

export function draw(
  container: HTMLElement,
  neighbourhood: Neighbourhood,
  onOpen: (id: string) => void,
): () => void {
  const { centre, ties } = neighbourhood;
  const colour = (name: string): string => colourOf(container, name);
  const places = placesOf(neighbourhood);
  const memories = new Map([centre, ...ties.map(({ to }) => to)].map((memory) => [memory.id, memory]));
  const rise = Math.max(...[...places.values()].map(({ y }) => Math.abs(y)));
  container.style.height = `${2 * rise + 2 * STEP.y}px`;
  const graph = cytoscape({
    container,
    elements: [
      ...[...memories.values()].map((memory) => ({
        data: { id: memory.id, ...labelOf(gistOf(memory)) },
        position: { ...places.get(memory.id)! },
        classes: memory.id === centre.id ? "centre" : memory.status,
      })),
      ...ties.map(({ from, to, kind }, index) => ({
        data: { source: from, target: to.id, kind },
        // A memory's first tie gave it its place. Any other curves, so that it shares no line with those.
        classes: ties.findIndex((tie) => tie.to.id === to.id) === index ? "" : "across",
      })),
    ],
    style: [
      {
        selector: "node",
        style: {
          ...BOX,
          label: "data(label)",
          shape: "round-rectangle",
          "background-color": colour("paper"),
          "border-width": 1,
          "border-color": colour("edge"),
          color: colour("ink"),
          "font-family": getComputedStyle(container).fontFamily,
          "font-size": 12,
          "line-height": 1.25,
          "text-wrap": "wrap",

          "text-max-width": `${BOX.width - 14}px`,
          "text-valign": "center",
          "overlay-opacity": 0,
        },
      },
      {
        selector: ".centre",
        style: { "background-color": colour("accent"), "border-width": 0, color: colour("on-accent") },
      },
      { selector: "node[?unspaced]", style: { "text-overflow-wrap": "anywhere" } },
      { selector: ".superseded, .forgotten", style: { "border-style": "dashed", color: colour("soft") } },
      {
        selector: "edge",
        style: {
          width: 1.5,
          "line-color": colour("edge"),
          "curve-style": "round-taxi",
          "taxi-direction": "horizontal",
          "taxi-turn-min-distance": 4,
        },
      },
      {
        selector: ".across",
        style: {
          "curve-style": "unbundled-bezier",
          "control-point-distances": 0.75 * STEP.x,
          "line-opacity": 0.5,
        },
      },
      { selector: 'edge[kind = "linked"]', style: { width: 2, "line-color": colour("accent") } },
      { selector: 'edge[kind $= "value"]', style: { "line-style": "dashed" } },
    ],
    layout: { name: "preset" },
    // The wheel goes on scrolling the page.
    userZoomingEnabled: false,
    autounselectify: true,
  });
  const fit = (): void => {
    const zoom = graph.fit(graph.nodes(), 16).zoom();
    graph.zoom(Math.min(1, Math.max(LEAST_FIRST_ZOOM, zoom)));
    graph.center(zoom < LEAST_FIRST_ZOOM ? graph.$(".centre") : graph.nodes());
  };
  fit();
  graph.on("resize", fit);
  graph.on("tap", "node", ({ target }) => onOpen((target as cytoscape.NodeSingular).id()));
  return () => graph.destroy();
}
