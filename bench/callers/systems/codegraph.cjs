// Prints codegraph's callers for the functions on stdin. It runs on the peer's own Node, and makes
// the call that `codegraph callers` makes, without a process for each function.
const { readFileSync } = require("node:fs");
const process = require("node:process");
const { default: CodeGraph } = require(process.argv[2]);

CodeGraph.open(".").then((graph) => {
  const answers = JSON.parse(readFileSync(0, "utf8")).map(({ path, line, name }) => {
    const named = graph.getNodesInFile(path).filter((it) => it.name.split(".").at(-1) === name);
    const here = named.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    // In scripts, overloads and accessors are one function, which the peer may keep in parts.
    const isPart = (it) =>
      /\.(py|[jt]sx?)$/.test(path) &&
      here.some(({ qualifiedName }) => qualifiedName === it.qualifiedName);
    const definitions = here.length > 0
      ? named.filter((it) => here.includes(it) || isPart(it))
      : named;
    if (definitions.length === 0) return null;
    return definitions.flatMap(({ id }) => graph.getCallers(id)).map(({ node }) => node.filePath);
  });
  console.log(JSON.stringify(answers));
  graph.close();
});
