import type { InputOf, OperationName } from "../app.js";

/** An operation's input without the fields that its library method takes by position. */
export type Rest<Name extends OperationName, Taken extends string = "id"> = Omit<InputOf<Name>, Taken>;
