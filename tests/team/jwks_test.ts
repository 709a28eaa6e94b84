import { join } from "node:path";
import { assertEquals } from "@std/assert";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { exec, scratch } from "../support/scratch.ts";
import { serveProcess } from "./support.ts";
import { needs } from "../support/needs.ts";

const posix = { ignore: Deno.build.os === "windows" };

needs("openssl")(
  "a remote JWK Set admits its tokens, and its faults are not theirs",
  posix,
  async () => {
    await using project = await scratch();
    const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(project.dir, name));
    await exec("openssl", [
      ...["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=issuer"],
      ...["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"],
      ...["-out", cert, "-keyout", key],
    ], { cwd: project.dir, env: project.env });
    const tls = { cert: await Deno.readTextFile(cert), key: await Deno.readTextFile(key) };
    let answer;
    await using issuer = Deno.serve(
      { hostname: "127.0.0.1", port: 0, onListen() {}, ...tls },
      () => answer(),
    );
    await using server = await serveProcess(
      { ...project.env, DENO_CERT: cert },
      ...["--jwt-keys", `https://127.0.0.1:${issuer.addr.port}/keys`],
      ...["--jwt-issuer", "issuer", "--jwt-audience", "team"],
    );
    const [ours, other] = [await generateKeyPair("ES256"), await generateKeyPair("ES256")];
    const statusOf = async ({ privateKey }) => {
      const claims = { iss: "issuer", aud: "team", sub: "ci", tenant: "acme", role: "viewer" };
      const token = await new SignJWT(claims).setExpirationTime("5m")
        .setProtectedHeader({ alg: "ES256" }).sign(privateKey);
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${server.url}/v1/whoami`, { headers });
      await response.body.cancel();
      return response.status;
    };
    answer = () => new Response("Down", { status: 500 });
    assertEquals(await statusOf(ours), 503);
    // As when the URL is the issuer's discovery document.
    answer = () => Response.json({ issuer: "issuer" });
    assertEquals(await statusOf(ours), 503);
    const keys = [await exportJWK(ours.publicKey)];
    answer = () => Response.json({ keys });
    assertEquals([await statusOf(ours), await statusOf(other)], [200, 401]);
  },
);
