import { coreOf } from "../../src/core/input.ts";
import type { Operation } from "../../src/core/operation.ts";

/** Fields that say where to write or connect. Free text there would name a file or a host. */
const PLACE = /^(?:project|home|host|url|server|address|database|db|cwd)$|(?:Dir|Url)$/;

/** Stands for "only the required fields". */
const BARE = {};

/**
 * Inputs for an operation, from its schema alone. `real` has values for the fields that name
 * something; all other text is `text`. They give the required fields, then the named ones,
 * then all, then `text` also where a name belongs, for each value of a required choice.
 */
export function inputsFor(operation: Operation, text: string, real: Record<string, unknown>) {
  const fields = Object.entries(operation.input.shape);
  const choice = fields.find(([, field]) => isRequired(field) && coreOf(field).def.type === "enum");
  const choices = choice
    ? coreOf(choice[1]).options.map((option) => ({ [choice[0]]: option }))
    : [{}];
  // An operation outside any project knows no secrets, and only its caller reads its errors.
  const knowsSecrets = operation.needsProject || operation.command === "ask";
  const fill = knowsSecrets ? text : "plain";

  const objectOf = (shape, everything: boolean, known) =>
    Object.fromEntries(
      Object.entries(shape).flatMap(([name, field]) => {
        const isAsked = isRequired(field) || name === "port" || name in known ||
          everything && !PLACE.test(name);
        const value = isAsked ? valueOf(name, field, everything, known) : undefined;
        return value === undefined ? [] : [[name, value]];
      }),
    );
  const valueOf = (name: string, field, everything: boolean, known) => {
    const core = coreOf(field);
    if (name in known && field.safeParse(known[name]).success) return known[name];
    if (PLACE.test(name)) return real.url;
    if (name in real && known === BARE) return real[name];
    const candidates = {
      string: () => [fill],
      unknown: () => [fill],
      transform: () => [fill, [fill]],
      record: () => [{ [fill]: fill }],
      enum: () => isRequired(field) ? core.options : [],
      number: () => isRequired(field) || name === "port" ? [0, 1] : [],
      array: () => [[valueOf(name, core.element, everything, known) ?? fill]],
      object: () => [objectOf(core.shape, everything, {})],
    }[core.def.type]?.() ?? [];
    return candidates.find((candidate) => field.safeParse(candidate).success);
  };

  const paths = Object.fromEntries(
    Object.entries(real).filter(([, value]) => /^out\b/.test(value)),
  );
  const inputs = choices.flatMap((chosen) =>
    [[false, BARE], [false, real], [true, real], [true, paths]].map(([everything, known]) => (
      { ...objectOf(operation.input.shape, everything && knowsSecrets, known), ...chosen }
    ))
  );
  // Some fields exclude each other, so for a tool, where calls are cheap, each is also tried alone.
  for (const chosen of operation.tool ? choices : []) {
    const bare = { ...objectOf(operation.input.shape, false, BARE), ...chosen };
    const all = Object.entries(objectOf(operation.input.shape, true, real));
    inputs.push(...all.map(([name, value]) => ({ [name]: value, ...bare })));
  }
  return [...new Set(inputs.map((input) => JSON.stringify(input)))].map((json) => JSON.parse(json));
}

/** The command line that gives an operation this input. */
export function commandLine({ command, positionals = [] }: Operation, input: object): string[] {
  const words = (value) =>
    [value].flat().map((one) => typeof one === "object" ? JSON.stringify(one) : `${one}`);
  const flags = Object.entries(input).filter(([name]) => !positionals.includes(name))
    .flatMap(([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
      return words(value).map((word) => `${flag}=${word}`);
    });
  return [
    ...command.split(" "),
    ...flags,
    ...positionals.flatMap((name) => words(input[name] ?? [])),
  ];
}

function isRequired(field): boolean {
  return !field.safeParse(undefined).success;
}
