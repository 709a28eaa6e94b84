import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { join } from "node:path";
import { DEFAULT_MODEL } from "../../src/embeddings/model/default_model.ts";
import { needs } from "../support/needs.ts";
import { BIN, exec, scratch } from "../support/scratch.ts";
import { loopback, tinyModel, writeModel } from "./support.ts";

const COMMIT = "a".repeat(40);

/** A hub that gives every model the tiny one's files, through a redirect as the real one does. */
function hub(options?) {
  const files = tinyModel();
  const paths = [];
  const server = loopback((request) => {
    const { pathname } = new URL(request.url);
    paths.push(pathname);
    if (pathname.includes("/absent")) return new Response("No", { status: 404 });
    if (pathname.includes("/api/models/")) {
      const siblings = Object.keys(files).map((rfilename) => ({ rfilename }));
      return Response.json({ sha: COMMIT, siblings });
    }
    const [, file] = pathname.split(/\/resolve\/\w{40}\//);
    if (file) return new Response(null, { status: 302, headers: { location: `/cdn/${file}` } });
    return new Response(files[pathname.slice("/cdn/".length)]);
  }, options);
  return Object.assign(server, { paths });
}

const modelFolders = ({ home }) =>
  [...Deno.readDirSync(join(home, ".graphyloop/embeddings"))].filter((entry) => entry.isDirectory);

Deno.test("a model is installed by name at one commit, only once, and can be removed", async () => {
  await using project = await scratch({}, { git: false });
  await using server = hub();
  const env = { HF_ENDPOINT: `${server.url}/mirror/` };
  const install = () => project.json(["embeddings", "install", "acme/tiny"], { env });
  const { name, revision, changed } = await install();
  assertEquals([name, revision, changed], ["acme/tiny", COMMIT, true]);
  assert(server.paths.includes(`/mirror/acme/tiny/resolve/${COMMIT}/onnx/model.onnx`));

  server.paths.length = 0;
  assertEquals((await install()).changed, false);
  assertEquals(server.paths, ["/mirror/api/models/acme/tiny"]);
  assertMatch((await project.cli(["embeddings", "status"])).stdout, /^In use: acme\/tiny \(rev/);

  assertEquals((await project.json(["embeddings", "remove"])).removed, true);
  assertEquals(modelFolders(project), []);
  assertStringIncludes((await project.cli(["embeddings", "status"])).stdout, "No model");
});

Deno.test("an install that fails says why, and leaves the earlier model working", async () => {
  await using project = await scratch({}, { git: false });
  await using server = hub();
  const install = (...args) =>
    project.json(["embeddings", "install", ...args], { env: { HF_ENDPOINT: server.url } });
  const folder = (name, files) => writeModel(join(project.dir, name), files);
  const first = await install(folder("good", tinyModel()));
  const { "tokenizer.json": tokenizer, "onnx/model.onnx": weights } = tinyModel();

  const failures = [
    [[], `should have ${DEFAULT_MODEL.digests.tokenizer}`],
    [["acme/absent"], "HTTP 404"],
    [["../nowhere"], "neither a folder nor a name"],
    [[folder("half", { "tokenizer.json": tokenizer })], "it has no model.onnx"],
    [[folder("cut", { "tokenizer.json": tokenizer, "model.onnx": weights.slice(0, 99) })], "load"],
    [[folder("other", tinyModel({ input: "pixels" }))], 'it takes "pixels"'],
  ];
  for (const [args, reason] of failures) {
    assertStringIncludes((await install(...args)).error, reason);
  }
  assertEquals(
    server.paths[0],
    `/${DEFAULT_MODEL.name}/resolve/${DEFAULT_MODEL.revision}/tokenizer.json`,
  );
  const { model, fault } = await project.json(["embeddings", "status"]);
  assertEquals([model.folder, fault, modelFolders(project).length], [first.folder, undefined, 1]);
});

Deno.test("a download goes through the user's proxy", async () => {
  await using project = await scratch({}, { git: false });
  await using server = hub();
  const asked = [];
  await using proxy = loopback((request) => {
    asked.push(request.url);
    return fetch(request.url);
  });
  const env = { HF_ENDPOINT: server.url, HTTP_PROXY: proxy.url };
  assert((await project.json(["embeddings", "install", "acme/tiny"], { env })).changed);
  assertEquals(asked.length, 3);
});

needs("openssl")("a download trusts the user's certificates, and no unknown one", async () => {
  await using project = await scratch({}, { git: false });
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=hub " +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
  await exec("openssl", request.split(" "), { cwd: project.root, env: project.env });
  await using server = hub({
    key: await project.read("key.pem"),
    cert: await project.read("cert.pem"),
  });
  const install = (env) =>
    project.json(["embeddings", "install", "acme/tiny"], {
      env: { HF_ENDPOINT: server.url.replace("http", "https"), ...env },
    });
  assertStringIncludes((await install({})).error, "certificate");
  for (const name of ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"]) {
    assert((await install({ [name]: join(project.root, "cert.pem") })).ok, name);
  }
});

needs("script")("a guided install offers the model, and fetches it only on a yes", async () => {
  for (const [answer, requests] of [["\r", 0], ["y", 2]]) {
    await using project = await scratch({}, { git: false });
    await using server = hub();
    const terminal = new Deno.Command("script", {
      args: ["-qec", `stty cols 120; "$BIN" install --harness claude`, "/dev/null"],
      env: { ...project.env, BIN, HF_ENDPOINT: server.url },
      clearEnv: true,
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    const keys = terminal.stdin.getWriter();
    const questions = [["Install?", "\r"], ["by meaning?", answer]];
    let screen = "";
    for await (const text of terminal.stdout.pipeThrough(new TextDecoderStream())) {
      screen += text;
      if (!questions[0] || !screen.includes(questions[0][0])) continue;
      await keys.write(new TextEncoder().encode(questions.shift()[1]));
    }
    await keys.close();
    // This hub's files are not the pinned ones, and the harness is wired all the same.
    assert((await terminal.status).success, screen);
    assertEquals([questions, server.paths.length], [[], requests], screen);
    assertEquals(screen.includes("SHA-256"), requests > 0, screen);
  }
});
