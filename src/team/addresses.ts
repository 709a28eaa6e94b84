import { Refusal } from "../core/errors.ts";

/** A server's URL in the one spelling by which it is stored and compared. */
export function serverUrl(given: string): string {
  const url = URL.parse(given);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname) {
    return url.href.replace(/\/+$/, "");
  }
  throw new Refusal(
    "usage",
    `Cannot use that as a team server: give a URL such as "https://team.example.com", with no password or query`,
  );
}
