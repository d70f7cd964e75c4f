// The build keeps these out of the command's start-up.
export { DateTime, FixedOffsetZone, IANAZone, SystemZone } from "luxon";
