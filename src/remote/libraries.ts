// The build keeps these out of the command's start-up.
export * as oauth from "openid-client";
export { lock } from "proper-lockfile";
