import { basename } from "node:path";
import * as z from "zod";
import { Refusal } from "../../core/errors.ts";
import { type Caller, globalOperation, type Operation, operation } from "../../core/operation.ts";
import { statIfPresent } from "../../lib/files.ts";
import { tryJson } from "../../lib/json.ts";
import { mapStrings } from "../../lib/map_strings.ts";
import { count } from "../../lib/text/phrases.ts";
import {
  batchesOf,
  exportPath,
  jsonLine,
  readImport,
  takingTurns,
  writeExport,
} from "../../memory/mod.ts";
import type { BundlePart } from "../engine/sync.ts";
import { ownApprovals } from "../member/approvals.ts";
import { ownSigner, readBundle, writeBundle } from "../member/bundle.ts";
import { askSecret, auditMerge } from "../member/connect.ts";
import { trustedVouchers } from "../member/memberships.ts";
import { sumReports } from "../member/sync.ts";
import { mergeLines } from "../wording.ts";

const PASSPHRASE = "GRAPHYLOOP_BUNDLE_PASSPHRASE";
const SHORTEST_PASSPHRASE = 12;

const flag = z.boolean().default(false);

async function askPassphrase(caller: Caller, question = "Passphrase: "): Promise<string> {
  const passphrase = await askSecret(caller, PASSPHRASE, question);
  if (passphrase) return passphrase;
  throw new Refusal(
    "usage",
    `Cannot use an encrypted bundle without a passphrase: set ${PASSPHRASE}`,
  );
}

async function choosePassphrase(caller: Caller): Promise<string> {
  const refuse = (fault: string) => new Refusal("invalid", `Cannot encrypt: ${fault}`);
  const passphrase = await askPassphrase(caller);
  if (passphrase.length < SHORTEST_PASSPHRASE) {
    throw refuse(`the passphrase needs at least ${SHORTEST_PASSPHRASE} characters`);
  }
  if (passphrase !== await askPassphrase(caller, "Again: ")) throw refuse("the passphrases differ");
  return passphrase;
}

const exportAll = operation({
  command: "team export",
  summary: "Write what is shared to a bundle file, for a team without a server or for CI",
  input: z.object({ file: z.string().min(1), sign: flag, encrypt: flag, force: flag }),
  positionals: ["file"],
  help: {
    file: "Where to write. The gate needs it outside the tree, or ignored by git",
    sign: `Sign it with your key, which "team key" shows`,
    encrypt: `Encrypt it with a passphrase, asked for or read from ${PASSPHRASE}`,
    force: "Replace the file if it exists",
  },
  effect: "destroy",
  async run({ file, sign, encrypt, force }, call) {
    const { project } = call;
    const path = exportPath(project, { file, force });
    const passphrase = encrypt ? await choosePassphrase(call) : undefined;
    const signer = sign ? await ownSigner() : undefined;
    const items = await project.engine.team.bundleItems(
      await ownApprovals(project, { toSend: true }),
      trustedVouchers(),
    );
    const lines = mapStrings(items, project.redact).map(jsonLine);
    if (lines.length === 0 && statIfPresent(path)?.size) {
      throw new Refusal(
        "conflict",
        `Cannot export to "${path}": nothing is shared here, and that file is not empty`,
      );
    }
    await writeExport(project, { file, force }, [await writeBundle(lines, { signer, passphrase })]);
    return { file: path, records: items.length, signer: signer?.key, encrypted: encrypt };
  },
  text: ({ file, records, signer, encrypted }) =>
    `Wrote ${count(records, "record")} to ${file}${encrypted ? ", encrypted" : ""}` +
    (signer ? `\nSigned by ${signer}` : ""),
});

const importAll = operation({
  command: "team import",
  summary: "Merge a bundle, as untrusted until it is put on trial",
  details: `An encrypted bundle's passphrase is asked for, or read from ${PASSPHRASE}.`,
  input: z.object({ file: z.string().min(1) }),
  positionals: ["file"],
  help: { file: `A bundle, or "-" for standard input` },
  effect: "write",
  async run({ file }, call) {
    const name = file === "-" ? "standard input" : basename(file);
    const text = await readImport(file);
    const { lines, signer } = await readBundle(text, name, () => askPassphrase(call));
    const { team } = call.project.engine;
    const parts = () =>
      batchesOf(lines).map((batch): [unknown[], BundlePart] => [
        batch.map(({ text }) => tryJson(text)),
        { name, first: batch[0]!.number },
      ]);
    for (const [values, part] of parts()) await team.checkBundle(values, part);
    let report = sumReports();
    for await (const [values, part] of takingTurns(parts())) {
      report = sumReports(report, await team.takeBundle(values, { ...part, signer }));
    }
    await auditMerge(call.project, { action: "import", subject: name, signer }, report);
    return { name, signer, ...report };
  },
  text: (report) =>
    `Imported ${report.name}: ${mergeLines(report).join("\n")}\n` +
    (report.signer
      ? `Signed by ${report.signer}`
      : "It is not signed, so the gate ignores its word"),
});

const key = globalOperation({
  command: "team key",
  summary: "Show the public key of your signed bundles, making one if need be",
  input: z.object({}),
  effect: "write",
  run: async () => ({ key: (await ownSigner()).key }),
  text: ({ key }) => key,
});

const cases = operation({
  command: "team cases",
  summary: "Print each verified run's goal and files, here and from the team, as retrieval cases",
  details: "It prints JSON, which the code search benchmark reads.",
  input: z.object({}),
  effect: "read",
  run: async (_, { project }) => ({ cases: await project.engine.team.retrievalCases() }),
  text: (result) => JSON.stringify(result, null, 2),
});

/** Sharing by file. */
export const operations: Operation[] = [exportAll, importAll, key, cases];
