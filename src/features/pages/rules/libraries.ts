// Needed only to log an edit of a long page. The build keeps it out of the command's start-up.
export { diffLines } from "diff";
