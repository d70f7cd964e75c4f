// Writes docs/viewer.png.
import { join } from "node:path";
import { inScratch } from "../bench/scratch.js";
import { fillSampleHome } from "./sample/home.js";
import { withViewer } from "./viewer-process.js";

await inScratch(async (folder) => {
  const home = join(folder, "home");
  const { cwd, port } = await fillSampleHome(home, folder);
  await withViewer({ home, cwd, folder }, async (browser, url) => {
    const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, colorScheme: "light" });
    await page.goto(`${url}#/search?q=staging+database+port&open=${port}`);
    for (const words of ["matches for", "Values over time", "recalled together", "Live"])
      await page.getByText(words).first().waitFor();
    await page.screenshot({ path: "docs/viewer.png" });
  });
});
