import { asFlag, flag } from "../../engine/fields.js";
import { portField } from "../http/port-field.js";

export const USUAL_PORT = 7666;

export const UI_FIELDS = {
  port: portField(`${USUAL_PORT} unless given, or a free one if that is taken. With 0 it takes a free one`),
  open: asFlag(flag("Only print the address: do not open a browser"), { usuallyOn: true }),
};
