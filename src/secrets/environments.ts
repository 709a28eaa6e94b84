import { posix } from "node:path";

/** Where an app runs. A key may have a value of its own in each. */
export const ENVIRONMENTS = ["development", "preview", "production"] as const;

/** One of {@linkcode ENVIRONMENTS}. */
export type Environment = (typeof ENVIRONMENTS)[number];

const NAMES: [Environment | "test", RegExp][] = [
  ["development", /\bdev(?:elopment)?\b/],
  ["preview", /\b(?:preview|staging)\b/],
  ["production", /\bprod(?:uction)?\b/],
  ["test", /\btest\b/],
];

/** What an env file's name says that it is for. A plain `.env` or `.env.local` does not say. */
export function environmentOfFile(path: string): Environment | "test" | undefined {
  const name = posix.basename(path).toLowerCase().replaceAll("_", ".");
  return NAMES.find(([, mark]) => mark.test(name))?.[0];
}
