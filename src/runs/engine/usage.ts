import type { Usage } from "./model.ts";

/** Adds up usage. A figure that nobody reported stays absent. */
export function sumUsage(parts: (Usage | undefined)[]): Usage {
  const sum: Usage = {};
  for (const key of ["inputTokens", "outputTokens", "costUsd"] as const) {
    const figures = parts.map((part) => part?.[key]).filter((n): n is number => Number.isFinite(n));
    if (figures.length > 0) sum[key] = figures.reduce((a, b) => a + b);
  }
  return sum;
}

/** What some attempts reported spending. */
export function totalUsage(attempts: { usage?: Usage }[]): Usage {
  return sumUsage(attempts.map(({ usage }) => usage));
}
