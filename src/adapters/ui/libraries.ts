export { default as openInBrowser } from "open";
