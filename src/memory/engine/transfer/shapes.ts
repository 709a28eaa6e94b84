import { isRecord } from "../../../lib/json.ts";

/** A test of a value from outside. The engine has these in place of zod, which is slow to load. */
export type Validator = (value: unknown) => boolean;

type Shape<T> = { [Key in keyof Required<T>]: Validator };

/** Text of at most `limit` characters. */
export const text = (limit: number): Validator => (value) =>
  typeof value === "string" && value.length <= limit;

/** A whole number from zero up. */
export const natural: Validator = (value) => Number.isSafeInteger(value) && (value as number) >= 0;

/** One of some values. */
export const oneOf = (...choices: unknown[]): Validator => (value) => choices.includes(value);

/** Absent, or as `check` wants it. */
export const optional = (check: Validator): Validator => (value) =>
  value === undefined || check(value);

/** A list of at most `limit` items, each as `check` wants it. */
export const listOf = (check: Validator, limit = Infinity): Validator => (value) =>
  Array.isArray(value) && value.length <= limit && value.every(check);

/** An object whose fields pass their checks. Other fields are not looked at. */
export const shaped = <T>(shape: Partial<Shape<T>>): Validator => (value) =>
  isRecord(value) &&
  Object.entries(shape).every(([key, check]) => (check as Validator)(value[key]));
