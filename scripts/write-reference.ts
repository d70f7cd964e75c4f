import { writeFileSync } from "node:fs";
import { referencePages } from "./reference.js";

for (const [path, text] of Object.entries(await referencePages())) writeFileSync(path, text);
