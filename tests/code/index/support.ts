import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { updateIndex } from "../../../src/code/engine/calls.ts";
import { IndexDatabase } from "../../../src/code/engine/index/database.ts";
import { withIndex } from "../../../src/code/engine/index/open.ts";
import { codeContext } from "../../../src/code/engine/context/calls.ts";
import { engineContext } from "../../support/engine.ts";
import { scratch } from "../../support/scratch.ts";

/** A scratch project with the engine's index functions at hand. It is listed by walking it. */
export async function indexed(files: Record<string, string>, request = {}) {
  const project = await scratch(files, { git: false });
  const context = await engineContext(project.root, `${project.dir}/state`);
  const wanted = { exclude: [], ...request };
  return {
    ...project,
    context,
    index: () => withIndex(context, wanted, ({ index }) => index),
    update: () => updateIndex(context, wanted),
    ask: (query: string, budget = 2500) =>
      codeContext(context, wanted, { query, budget, compare: false }),
    async [Symbol.asyncDispose]() {
      IndexDatabase.remove(context);
      context[Symbol.dispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}

/** The source spans of an answer. */
export function spansOf(text: string) {
  return [...text.matchAll(/^## (.+):(\d+)-(\d+)\n(?:Part of .*\n)?(`{3,})\n([^]*?)\n\4$/gm)]
    .map(([, path, first, last, , body]) => ({ path, first: +first, last: +last, body }));
}

/** `count` functions, each with its own name, for making a file long. */
export function filler(count: number, name = "step"): string {
  return Array.from(
    { length: count },
    (_, at) => `export function ${name}${at}(value: number) {\n  return value * ${at} + 1;\n}\n`,
  ).join("\n");
}

/** A PDF with one line of text on each page. */
export function pdfOf(pages: string[]): Uint8Array {
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${
      pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ")
    }] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...pages.flatMap((text, at) => {
      const stream = `BT /F1 12 Tf 50 700 Td (${text}) Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${5 + 2 * at} 0 R ` +
        "/Resources << /Font << /F1 3 0 R >> >> >>",
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join("");
  return new TextEncoder().encode(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`);
}

/** A Word file with a heading and a paragraph. */
export function docxOf(heading: string, paragraph: string): Uint8Array {
  const run = (text: string) => `<w:r><w:t>${text}</w:t></w:r>`;
  const name = Buffer.from("word/document.xml");
  const data = Buffer.from(
    `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` +
      `<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>${run(heading)}</w:p>` +
      `<w:p>${run(paragraph)}</w:p></w:body></w:document>`,
  );
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const sizes = words(crc32(data), data.length, data.length, name.length);
  const entry = Buffer.concat([words(0x04034b50), Buffer.alloc(10), sizes, name, data]);
  const directory = Buffer.concat([words(0x02014b50, 0, 0, 0), sizes, Buffer.alloc(14), name]);
  const end = words(0x06054b50, 0, 0x10001, directory.length, entry.length);
  return Buffer.concat([entry, directory, end, Buffer.alloc(2)]);
}
