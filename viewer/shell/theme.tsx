import { Button } from "../parts/controls.js";
import { preference } from "../state/cell.js";

const THEMES = ["system", "light", "dark"] as const;

export const theme = preference("theme", THEMES);

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.get();
}

export function ThemeSwitch() {
  const now = theme.use();
  const next = THEMES[THEMES.indexOf(now) + 1] ?? THEMES[0];
  const turn = (): void => {
    theme.set(next);
    applyTheme();
  };
  return <Button look="quiet" icon={now} label={`Theme: ${now}. Switch to ${next}`} onPress={turn} />;
}
