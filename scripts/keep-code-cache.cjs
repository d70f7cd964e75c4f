// Loaded before the command: at its end, saves the bundle's code cache with all that this run compiled.
const { writeFileSync } = require("node:fs");
const vm = require("node:vm");

vm.Script = class extends vm.Script {
  constructor(...given) {
    super(...given);
    process.on("exit", () => writeFileSync(process.env.CODE_CACHE, this.createCachedData()));
  }
};
