/** A key that a provider's tools or clients read. */
export interface CatalogueKey {
  key: string;
  provider: string;
  kind: "public" | "secret";
  /** Who reads it: browser and server code, server code alone, or the provider's command line. */
  reader: "browser" | "server" | "tooling";
  required?: boolean;
  /** Another name under which it is read and written. */
  alsoNamed?: string;
  /** Where to get it. */
  hint: string;
}

/** The keys that `secrets status` expects and `preflight` asks for. Any other key works too. */
export const CATALOGUE: readonly CatalogueKey[] = [
  {
    key: "SUPABASE_URL",
    provider: "supabase",
    kind: "public",
    reader: "browser",
    required: true,
    hint: "Dashboard > Connect",
  },
  {
    key: "SUPABASE_ANON_KEY",
    provider: "supabase",
    kind: "public",
    reader: "browser",
    required: true,
    hint: "Settings > API Keys: publishable or anon",
  },
  {
    key: "SUPABASE_PROJECT_REF",
    provider: "supabase",
    kind: "public",
    reader: "tooling",
    hint: "Settings > General",
  },
  {
    key: "SUPABASE_SERVICE_ROLE_KEY",
    provider: "supabase",
    kind: "secret",
    reader: "server",
    hint: "Settings > API Keys: secret or service_role",
  },
  {
    key: "SUPABASE_DB_URL",
    provider: "supabase",
    kind: "secret",
    reader: "server",
    alsoNamed: "DATABASE_URL",
    hint: "Dashboard > Connect",
  },
  {
    key: "SUPABASE_ACCESS_TOKEN",
    provider: "supabase",
    kind: "secret",
    reader: "tooling",
    hint: "Account > Access Tokens",
  },
  {
    key: "VERCEL_TOKEN",
    provider: "vercel",
    kind: "secret",
    reader: "tooling",
    required: true,
    hint: "Account Settings > Tokens",
  },
  {
    key: "VERCEL_ORG_ID",
    provider: "vercel",
    kind: "public",
    reader: "tooling",
    hint: ".vercel/project.json",
  },
  {
    key: "VERCEL_PROJECT_ID",
    provider: "vercel",
    kind: "public",
    reader: "tooling",
    hint: ".vercel/project.json",
  },
];

/** The provider of a key that is in no catalogue and was given none. */
export const CUSTOM = "custom";

/** A key's entry in the catalogue, if it has one. */
export function catalogueEntry(key: string): CatalogueKey | undefined {
  return CATALOGUE.find((entry) => entry.key === key);
}

/** A key's provider: the catalogue's, else the label that it was stored with. */
export function providerOf(key: string, label?: string): string {
  return catalogueEntry(key)?.provider ?? label ?? CUSTOM;
}

/** The key to store so that a variable gets written: a browser key's own name lacks its prefix. */
export function keyBehind(variable: string): string {
  return CATALOGUE.find(({ key, reader }) => reader === "browser" && variable.endsWith(`_${key}`))
    ?.key ?? variable;
}
