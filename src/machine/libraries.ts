// Needed only to survey a repository. The build keeps them out of the command's start-up.
export { parse as parseToml } from "smol-toml";
