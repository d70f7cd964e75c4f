import { expect, test } from "vitest";
import { checkAccessibility, NO_BROWSER, openViewer } from "../support/browser.js";
import { newHome } from "../support/scratch.js";

test.skipIf(NO_BROWSER)("the printed address opens the page", async () => {
  const page = await openViewer(newHome());
  await page.getByRole("heading").first().waitFor();
  expect(await page.title()).toContain("Rookery");
  await checkAccessibility(page);
});
