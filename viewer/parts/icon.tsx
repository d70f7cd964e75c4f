const PATHS = {
  search: "M10.5 17a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13ZM15.5 15.5 20 20",
  brief:
    "M2.5 12C5 7.7 8.2 5.5 12 5.5s7 2.2 9.5 6.5c-2.5 4.3-5.7 6.5-9.5 6.5S5 16.3 2.5 12ZM12 14.7a2.7 2.7 0 1 0 0-5.4 2.7 2.7 0 0 0 0 5.4Z",
  review: "M12 20.5a8.5 8.5 0 1 0 0-17 8.5 8.5 0 0 0 0 17ZM8.3 12.2l2.6 2.6 4.8-5.3",
  work: "M4 4.5h4v15H4ZM10 4.5h4v9h-4ZM16 4.5h4v12h-4Z",
  timeline: "M12 20.5a8.5 8.5 0 1 0 0-17 8.5 8.5 0 0 0 0 17ZM12 7.5V12l3 2",
  personas: "M12 11.5a3.7 3.7 0 1 0 0-7.4 3.7 3.7 0 0 0 0 7.4ZM5 20c.6-3.5 3.3-5.3 7-5.3s6.4 1.8 7 5.3",
  councils: "M3.5 5h12v8.5H8.5L5.5 16v-2.5h-2ZM18.5 9h2v8.5h-2V20l-3-2.5H11v-1",
  pages: "M6 3.5h8l4.5 4.5v12.5H6ZM13.5 3.8V8.5h4.7M9 13h6.5M9 16.5h4.5",
  health: "M3 12h4l2.5-6.5 4.5 13 2.5-6.5H21",
  close: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  pin: "M9 4h6l-.6 6 3.1 3.5h-11L9.6 10ZM12 13.5V20",
  menu: "M4 7h16M4 12h16M4 17h16",
  keys: "M3 6.5h18v11H3ZM7 10.5h.01M10.3 10.5h.01M13.7 10.5h.01M17 10.5h.01M8 14h8",
  system: "M12 20a8 8 0 1 0 0-16 8 8 0 0 0 0 16ZM12 4v16M12 8l5.5-1.5M12 12l7.5-2M12 16l7.5-2",
  light:
    "M12 16a4 4 0 1 0 0-8 4 4 0 0 0 0 8ZM12 3v1.5M12 19.5V21M3 12h1.5M19.5 12H21M5.6 5.6l1.1 1.1M17.3 17.3l1.1 1.1M5.6 18.4l1.1-1.1M17.3 6.7l1.1-1.1",
  dark: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10Z",
  feather: "M4 20 14.5 9.5M7 17c-1-7 4-13 13-13 0 4-1 6.5-3 8.5h-3l1.3 1.7C13 16.3 10.5 17.3 7 17Z",
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
