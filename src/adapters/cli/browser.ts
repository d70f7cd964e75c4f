/** The address must be shown too, since there may be no browser. */
export async function openBrowser(address: string): Promise<void> {
  const { openInBrowser } = await import("../ui/libraries.js");
  await openInBrowser(address).catch(() => process.stderr.write("No browser could be started.\n"));
}
