// The build keeps this out of the command's start-up.
export { zipSync } from "fflate";
