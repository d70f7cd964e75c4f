/** Gathers each harness's checks. Only a check that was made and held counts as passed. */
export function newReport(names) {
  const rows = new Map();
  const failures = [];

  function set(name, title, cell) {
    rows.set(title, { ...rows.get(title), [name]: cell });
  }
  return {
    failures,
    note: set,
    /** `verify` fails by throwing. */
    async check(name, title, verify) {
      try {
        await verify();
        set(name, title, "ok");
      } catch (error) {
        set(name, title, "FAILED");
        failures.push(`${name}: ${title}\n  ${error.message.replaceAll("\n", "\n  ")}`);
      }
    },
    table() {
      const body = [...rows].map(([title, cells]) => [
        title,
        ...names.map((name) => cells[name] ?? "not run"),
      ]);
      const lines = [["", ...names], ...body];
      const widths = lines[0].map((_, column) => Math.max(...lines.map((line) => line[column].length)));
      const padded = (line) => line.map((cell, column) => cell.padEnd(widths[column]));
      return lines.map((line) => padded(line).join("  ").trimEnd()).join("\n");
    },
  };
}
