import type { OperationName, ResultOf, Service } from "../app.js";

/** The way in for input that the compiler cannot check, such as flags or a tool's arguments. The service checks it. */
export function runUnchecked<Name extends OperationName>(
  service: Pick<Service, "run">,
  name: Name,
  input: unknown,
): Promise<ResultOf<Name>> {
  return (service.run as (name: Name, input: unknown) => Promise<ResultOf<Name>>)(name, input);
}
