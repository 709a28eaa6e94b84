/** Parsing XML takes many times its size in memory, and a small zip can hold a great deal. */
const MAX_XML_BYTES = 24 * 1024 * 1024;
const ZIP_DIRECTORY_ENTRY = 0x02014b50;

/** The text of a PDF or Word file as Markdown: a heading for each page, or its own headings. */
export async function documentText(format: "pdf" | "docx", bytes: Uint8Array): Promise<string> {
  return format === "pdf" ? await pdfText(bytes) : await wordText(bytes);
}

async function pdfText(bytes: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  // Its warnings would go to standard output, which is the MCP transport.
  const pdf = await getDocumentProxy(bytes, { verbosity: 0 });
  try {
    const { text: pages } = await extractText(pdf);
    return pages.map((page, at) => `# Page ${at + 1}\n${page}\n`).join("\n");
  } finally {
    await pdf.loadingTask.destroy();
  }
}

interface WordElement {
  type: string;
  value?: string;
  styleName?: string | null;
  styleId?: string | null;
  children?: WordElement[];
}

async function wordText(bytes: Uint8Array): Promise<string> {
  if (unpackedXmlBytes(bytes) > MAX_XML_BYTES) throw new Error("Cannot read so long a document");
  // Mammoth derives a constructor by assigning `__proto__`, which Deno has removed. This runs only
  // in a parse worker, and gives the setter back to functions alone.
  Object.defineProperty(Function.prototype, "__proto__", {
    configurable: true,
    set(parent) {
      Object.setPrototypeOf(this, parent);
    },
  });
  // The browser build reads neither the environment nor files that a document points to.
  const { default: mammoth } = await import("mammoth/mammoth.browser.js");
  let text = "";
  await mammoth.convertToHtml({ arrayBuffer: bytes.slice().buffer }, {
    transformDocument: (document: WordElement) => {
      text = markdownOf(document);
      return { ...document, children: [] };
    },
  });
  return text;
}

/** What the zip's directory says that its XML parts unpack to. */
function unpackedXmlBytes(zip: Uint8Array): number {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  let total = 0;
  for (let at = 0; (at = zip.indexOf(0x50, at)) >= 0 && at + 46 < zip.length; at++) {
    if (view.getUint32(at, true) !== ZIP_DIRECTORY_ENTRY) continue;
    const name = zip.subarray(at + 46, at + 46 + view.getUint16(at + 28, true));
    if (new TextDecoder().decode(name).endsWith(".xml")) total += view.getUint32(at + 24, true);
  }
  return total;
}

function markdownOf({ type, value = "", styleName, styleId, children = [] }: WordElement): string {
  if (type === "tab" || type === "break") return " ";
  const parts = children.map(markdownOf);
  if (type === "tableRow") return `${parts.map((cell) => cell.trim()).join(" | ")}\n`;
  if (type !== "paragraph") return value + parts.join("");
  const level = Number(/^heading ?([1-6])$/i.exec(styleName ?? styleId ?? "")?.[1] ?? 0);
  return `${"#".repeat(level)}${level ? " " : ""}${parts.join("")}\n`;
}
