// The build keeps these out of the command's start-up.
export { lock } from "proper-lockfile";
